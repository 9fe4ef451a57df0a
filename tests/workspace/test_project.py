"""Finding a folder's project."""

from dsh_lsp.workspace.project import Projects


def test_a_folder_that_joins_the_workspace_later_gets_its_root(tmp_path):
    projects = Projects({"out-dir": "out"})
    assert projects.for_folder(tmp_path / "cards").root is None
    assert projects.for_folder(tmp_path / "cards", tmp_path).root == tmp_path
