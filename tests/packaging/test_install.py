"""The package installs from a wheel and from a git URL, and runs away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.cards import SLIDER, card, text
from tests.programs import require
from tests.recorded import ROOT

pytestmark = pytest.mark.xdist_group("wheel")

PACKAGED = ("pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml", "dsh_lsp", "grammar")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(command, *words):
    """With the build tools at hand. The test of the action installs from nothing."""
    return run(sys.executable, "-m", "pip", command, "--no-deps", "--no-build-isolation", *words)


def git(folder, *words):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    return run(require("git"), *identity, *words, cwd=folder)


def publish(folder):
    """A repository of the package as it stands, uncommitted changes included."""
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("node_modules", "__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "--message", "Publish")
    return folder


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    leftover = repository / "dsh_lsp" / "preview" / "node_modules" / "eslint" / "index.js"
    leftover.parent.mkdir(parents=True)
    leftover.touch()
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_what_runs_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    assert "dsh_lsp/py.typed" in names
    assert {f"dsh_lsp/plugin/module/{path.name}" for path in ROOT.glob("dsh_lsp/plugin/module/*.mjs")} < set(names)
    assert {f"dsh_lsp/grammar/{path.name}" for path in (ROOT / "grammar").glob("*.lark")} < set(names)
    assert [name for name in names if not name.startswith("dsh_lsp/")] == []
    names.remove("dsh_lsp/plugin/module/package.json")  # DSH finds the plugin's browser half through it.
    for_development = ("node_modules", "package.json", "package-lock", "eslint", "tsconfig", ".d.ts", ".pyc")
    assert [name for name in names if any(part in name for part in for_development)] == []


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_runs_away_from_the_checkout(way, repository, wheel, tmp_path):
    site, source = tmp_path / "site", wheel if way == "wheel" else f"git+{repository.as_uri()}"
    pip("install", "--no-compile", "--target", site, source)
    (tmp_path / "a.dsh.json").write_text(card(SLIDER, text("Twice is {= n * 2 }")), encoding="utf-8")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert run(sys.executable, "-c", "import dsh_lsp; print(dsh_lsp.__file__)", **options).startswith(str(site))
    command = shutil.which("dsh-lsp", path=site / "bin")
    assert "Twice is 6" in run(command, "run", "a.dsh.json", **options)
    run(command, "preview", "a.dsh.json", "--html", "a.html", **options)
    assert "Twice is" in (tmp_path / "a.html").read_text(encoding="utf-8")
