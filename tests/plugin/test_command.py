"""`dsh-lsp plugin`, always on a scratch home."""

import json
import sys
from pathlib import Path

import pytest
import yaml

from dsh_lsp.cli.arguments import parse_arguments
from dsh_lsp.cli.plugin import run as run_plugin
from tests.cli.shell import posix_only

MINE = "\ufeff# 我的\r\n- id: intelligent-ui\r\n  config: { language: en }\r\n".encode()


@pytest.fixture
def path(tmp_path, monkeypatch):
    (tmp_path / "家").mkdir()
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "家"))
    return tmp_path / "家" / "cordis.patch.yml"


@pytest.fixture
def plugin(path, capsys):
    def run(*words):
        status = run_plugin(parse_arguments(["plugin", *words]))
        return status, "".join(capsys.readouterr())

    return run


def test_install_status_and_uninstall(dsh, plugin, path):
    path.write_bytes(MINE)
    assert "Restart DSH" in dsh("plugin", "install", "--no-warnings").out
    installed = path.read_bytes()
    assert installed.startswith(MINE)
    assert "Already installed" in plugin("install")[1]
    assert path.read_bytes() == installed
    status, output = plugin("status")
    assert status == 0
    assert "repairs on, formulas on, warnings off" in output
    assert plugin("uninstall")[0] == 0
    assert path.read_bytes() == MINE


def test_without_a_file_nothing_is_installed_and_nothing_is_left(plugin, path):
    assert plugin("status")[0] == 1
    assert plugin("uninstall") == (0, f"Not installed in {path}.\n")
    plugin("install")
    plugin("uninstall")
    assert not path.exists()


def test_the_home_is_dshs_default_unless_it_is_given(plugin, tmp_path, monkeypatch):
    for name, value in {"DSH_HOME": " ", "HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    plugin("install")
    plugin("install", "--dsh-home", str(tmp_path / "other"))
    assert sorted(path.parent.name for path in tmp_path.rglob("cordis.patch.yml")) == [".dsh", "other"]


def test_patch_prints_the_row_and_writes_nothing(plugin, path):
    [patch] = yaml.safe_load(plugin("patch", "--no-repairs")[1])
    [row] = patch["insert"]
    assert Path(row["name"]).is_file()
    assert row["config"] == {"python": sys.executable, "repairs": False}
    assert not path.exists()


@pytest.mark.parametrize("content", [b"id: a\n", b"- id: [\n", "- id: a\n".encode("utf-16")])
def test_a_file_that_cannot_be_edited_is_left_alone_with_the_row_to_paste(plugin, path, content):
    path.write_bytes(content)
    status, output = plugin("install")
    assert status == 2
    assert "left alone" in output
    assert plugin("patch")[1] in output
    assert path.read_bytes() == content


@posix_only
def test_a_linked_file_stays_a_link(plugin, path, tmp_path):
    (target := tmp_path / "dotfiles.yml").write_bytes(MINE)
    path.symlink_to(target)
    plugin("install")
    assert path.is_symlink()
    assert b"dsh-lsp" in target.read_bytes()


def test_status_finds_a_disabled_row(plugin, path):
    plugin("install")
    path.write_text(path.read_text() + "- {id: dsh-lsp, disabled: true}\n")
    status, output = plugin("status")
    assert status == 1
    assert "but disabled" in output
    assert "disables the row" in plugin("install")[1]


def test_status_finds_a_python_that_has_moved_and_install_mends_it(plugin, path):
    plugin("install")
    right = path.read_text()
    path.write_text(right.replace(json.dumps(sys.executable), '"/gone/python"'))
    status, output = plugin("status")
    assert status == 1
    assert "its Python, /gone/python, has moved or been removed; run `dsh-lsp plugin install` again" in output
    plugin("install")
    assert path.read_text() == right


def add_profile(path, name="web", bundles=()):
    """As DSH does when it first runs one."""
    (profile := path.parent / "profiles" / name).mkdir(parents=True)
    (profile / "package.json").write_text(json.dumps({"dsh": {"profile": {"bundles": bundles}}}))
    return profile


def test_another_plugins_row_with_our_id_is_left_alone(plugin, path):
    theirs = (Path(__file__).parents[1] / "data" / "patches" / "other-plugin.patch.yml").read_bytes()
    path.write_bytes(theirs)
    assert plugin("status")[0] == 1
    assert "Not installed" in plugin("uninstall")[1]
    assert path.read_bytes() == theirs
    plugin("install")
    assert path.read_bytes().startswith(theirs)
    assert [patch["insert"][0]["id"] for patch in yaml.safe_load(path.read_bytes())] == ["dsh-lsp", "dsh-lsp-python"]
    assert "Already installed" in plugin("install")[1]
    plugin("uninstall")
    assert path.read_bytes() == theirs


def test_our_row_does_not_take_an_id_that_a_profile_uses(plugin, path):
    (add_profile(path) / "cordis.patch.yml").write_text("- insert: [{id: dsh-lsp, name: theirs, disabled: true}]")
    plugin("install")
    assert yaml.safe_load(path.read_bytes())[0]["insert"][0]["id"] == "dsh-lsp-python"


def test_install_and_status_say_when_dsh_has_never_used_the_home(plugin, path):
    assert "DSH has never been started" in plugin("install")[1]
    assert "DSH has never been started" in plugin("status")[1]
    add_profile(path)
    assert "never" not in plugin("install")[1] + plugin("status")[1]


def test_status_sees_a_row_in_a_profiles_patch_with_a_file_url_for_its_module(plugin, path):
    [patch] = yaml.safe_load(plugin("patch")[1])
    patch["insert"][0]["name"] = Path(patch["insert"][0]["name"]).as_uri().replace("/dsh_lsp/", "/%2E/dsh_lsp/")
    (own_patch := add_profile(path) / "cordis.patch.yml").write_text(json.dumps([patch]))
    status, output = plugin("status")
    assert (status, output.splitlines()[1:]) == (0, [f"Python: {sys.executable}"])
    assert f"Installed in {own_patch}" in output
    path.write_text("- {id: dsh-lsp, disabled: true}")
    assert "but disabled" in plugin("status")[1]


@pytest.mark.parametrize(
    ("bundles", "patch", "status"),
    [(["dsh-lsp-cards"], "[]", 0), ([], "[]", 1), (["dsh-lsp-cards"], "- {id: dsh-lsp-cards, disabled: true}", 1)],
)
def test_status_sees_the_bundle_and_its_switches(plugin, path, bundles, patch, status):
    profile = add_profile(path, bundles=bundles)
    (profile / "node_modules" / "dsh-lsp-cards").mkdir(parents=True)
    (profile / "cordis.patch.yml").write_text(patch)
    assert plugin("status")[0] == status
    assert f"in the profile `web`, and switched {'off' if status else 'on'}" in plugin("status")[1]


@posix_only
def test_status_lists_every_fault(plugin, path, tmp_path):
    (python := tmp_path / "python").write_text("#!/bin/sh\necho 'No module named dsh_lsp' >&2\n")
    python.chmod(0o755)
    row = {"id": "dsh-lsp", "name": "/gone/dsh_lsp/plugin/module/index.mjs", "config": {"python": str(python)}}
    path.write_text(json.dumps([{"insert": [row]}]))
    status, output = plugin("status")
    assert status == 1
    for fault in ("index.mjs, is missing", "cannot run dsh-lsp (No module named dsh_lsp)"):
        assert fault in output
