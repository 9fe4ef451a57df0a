"""The pre-commit hooks, the GitHub Action and the workflows. The hooks and the action install for real."""

import json
import os
import re
import subprocess
import sys
import sysconfig

import pytest
import yaml

from tests.cli.samples import CLEAN, MISSPELT, UNFIXABLE, WARNED
from tests.cli.shell import Shell, posix_only
from tests.packaging.test_install import git, publish, run
from tests.programs import require
from tests.recorded import ROOT

pytestmark = pytest.mark.xdist_group("action")

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
_, INSTALL, CHECK = ACTION["runs"]["steps"]
# Most of an install's time goes on compiling modules that are never imported.
NO_BYTECODE = {"PIP_COMPILE": "false"}
# The action installs from nothing, so the hooks need only install our own package. pip reads 0 as "no isolation".
BORROWED_LIBRARIES = {"PYTHONPATH": sysconfig.get_path("purelib"), "PIP_NO_BUILD_ISOLATION": "0"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("repository"))


@pytest.fixture
def project(tmp_path):
    return Shell(tmp_path / "project")


def test_the_hooks_under_pre_commit(repository, project, tmp_path):
    def hook(name):
        command = (sys.executable, "-m", "pre_commit", "run", "--all-files", name)
        env = os.environ | NO_BYTECODE | BORROWED_LIBRARIES | {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
        return subprocess.run(command, cwd=project.folder, env=env, capture_output=True, encoding="utf-8", timeout=900)

    hooks = [{"id": name} for name in ("dsh-lsp", "dsh-lsp-fix", "dsh-lsp-format")]
    entry = {"repo": str(repository), "rev": git(repository, "rev-parse", "HEAD").strip(), "hooks": hooks}
    project.write({".pre-commit-config.yaml": yaml.safe_dump({"repos": [entry]}), "dsh-lsp.toml": "exclude = ['old/']"})
    project.write(
        {"my card.dsh.json": MISSPELT, "b.dshx.json": MISSPELT, "old/a.dsh.json": UNFIXABLE, "other.json": UNFIXABLE}
    )
    git(project.folder, "init")
    git(project.folder, "add", ".")

    refused = hook("dsh-lsp")
    assert refused.returncode == 1
    assert "--> my card.dsh.json:1:" in refused.stdout
    assert "files were modified by this hook" in hook("dsh-lsp-fix").stdout
    assert project.read("my card.dsh.json") == project.read("b.dshx.json") == CLEAN
    assert "2 files changed, 0 unchanged" in hook("dsh-lsp-format").stdout
    assert hook("dsh-lsp").returncode == 0


def run_step(step, context, folder, **variables):
    """As the runner does: expressions are filled into the step's variables and folder, and bash runs its script."""

    def filled(template):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], template)

    env = os.environ | {name: filled(value) for name, value in step["env"].items()} | variables
    command = [require("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    cwd = folder / filled(step.get("working-directory", "."))
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=900)


@pytest.fixture(scope="module")
def installed(repository, tmp_path_factory):
    """The outputs of the action's install step."""
    temp = tmp_path_factory.mktemp("runner temp")
    runner = {"RUNNER_TEMP": str(temp), "RUNNER_OS": "Linux", "GITHUB_ACTION_PATH": str(repository)}
    context = {"steps.python.outputs.python-path": sys.executable}
    done = run_step(INSTALL, context, temp, GITHUB_OUTPUT=str(temp / "output"), **runner, **NO_BYTECODE)
    assert done.returncode == 0, done.stderr
    outputs = (line.split("=", 1) for line in (temp / "output").read_text(encoding="utf-8").splitlines())
    return {f"steps.install.outputs.{name}": value for name, value in outputs}


@pytest.fixture
def action(installed, project):
    def use(inputs):
        given = {name: about["default"] for name, about in ACTION["inputs"].items()} | inputs
        context = installed | {f"inputs.{name}": value for name, value in given.items()}
        return run_step(CHECK, context, project.folder, GITHUB_WORKSPACE=str(project.folder), RUNNER_OS="Linux")

    return use


@posix_only
def test_the_action_annotates_and_fails(action, project):
    project.write({"app/my cards/a.dsh.json": MISSPELT, "app/b.json": WARNED, "app/unlisted.dsh.json": MISSPELT})
    done = action({"working-directory": "app", "paths": "my cards\n\n*b.json\n", "sarif-file": "out/a.sarif"})
    assert done.returncode == 1
    starts = [line.partition(",")[0] for line in done.stdout.splitlines()]
    assert starts == ["::error file=app/my cards/a.dsh.json", "::warning file=app/b.json"]
    assert len(json.loads(project.read("app/out/a.sarif"))["runs"][0]["results"]) == 2


@posix_only
@pytest.mark.parametrize(("paths", "annotations"), [("gone.dsh.json\na.dshx.json", 1), ("empty", 0)])
def test_a_run_that_fails_still_annotates_and_writes_sarif(action, project, paths, annotations):
    project.write({"a.dshx.json": MISSPELT, "empty/notes.txt": ""})
    done = action({"paths": paths, "sarif-file": "a.sarif"})
    assert (done.returncode, len(done.stdout.splitlines()), done.stderr.count("error: ")) == (2, annotations, 1)
    (sarif_run,) = json.loads(project.read("a.sarif"))["runs"]
    assert (len(sarif_run["results"]), sarif_run["invocations"][0]["executionSuccessful"]) == (annotations, False)


@posix_only
def test_both_steps_tell_python_where_its_library_is(project):
    """Stand-ins for a Python in a runner's tool cache, and for its environment, print the variable and fail."""
    project.write({"cache/x64/bin/python": '#!/bin/sh\necho "$LD_LIBRARY_PATH"; exit 1', "scripts/.keep": ""})
    python = project.folder.resolve() / "cache/x64/bin/python"
    python.chmod(0o755)
    for name in ("python", "dsh-lsp"):
        (project.folder / "scripts" / name).symlink_to(python)
    context = {f"inputs.{name}": about["default"] for name, about in ACTION["inputs"].items()}
    context |= {"steps.python.outputs.python-path": str(python), "steps.install.outputs.scripts": "scripts"}
    for step in (INSTALL, CHECK):
        done = run_step(step, context, project.folder, RUNNER_OS="Linux", LD_LIBRARY_PATH="/mine")
        assert done.stdout == f"{python.parent.parent}/lib:/mine\n"


@posix_only
@pytest.mark.parametrize(
    ("inputs", "status"),
    [({}, 0), ({"strict": "true"}, 1), ({"strict": "yes"}, 2), ({"args": "--jobs 1\n--strict"}, 1)],
)
def test_the_actions_flags(action, project, inputs, status):
    project.write({"a.dsh.json": WARNED})
    assert action(inputs).returncode == status


@posix_only
def test_the_actions_inputs_stay_text(action, project):
    assert [step for step in (INSTALL, CHECK) if "${{" in step["run"]] == []
    done = action({"paths": '$(touch ran)\n"; touch ran; "\n--fix', "args": "--stdin-filename `touch${IFS}ran`"})
    assert (done.returncode, done.stderr.count("error: cannot read")) == (2, 3)
    assert project.files() == []


def test_the_workflows_pass_actionlint():
    """It also holds the inputs that they give to our action against `action.yml`."""
    workflows = sorted((ROOT / ".github" / "workflows").glob("*.yml"))
    assert workflows
    assert run(require("actionlint"), *workflows, cwd=ROOT) == ""


def test_the_workflows_in_the_docs_pass_actionlint():
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(encoding="utf-8"), re.DOTALL)
    workflows = [block for block in blocks if "\njobs:" in block]
    assert workflows
    for workflow in workflows:
        assert run(require("actionlint"), "-", input=workflow) == ""
