"""Builds the bundle's tarball. It needs Node.js with npm, and pip, but none of our dependencies."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dsh_lsp
from dsh_lsp.plugin import BUNDLE_NAME

_HERE = Path(__file__).parent
_PLUGIN = _HERE.parent
_PACKAGE = _PLUGIN.parent
_CLONE = _PACKAGE.parent
_NPM_PACKAGES = ("pyodide", "ws")  # Pyodide imports `ws`, though we open no socket.
_LEFT_OUT = shutil.ignore_patterns("*.d.ts", "*.map", "*.html", "__pycache__", "node_modules")
_NOT_PYTHON = shutil.ignore_patterns(
    "__pycache__", "node_modules", "package*.json", "bundle", "client", "module", "static"
)


def build(folder: Path) -> Path:
    """Writes the tarball into a folder, and returns its path."""
    if not all((_PLUGIN / "node_modules" / name).is_dir() for name in _NPM_PACKAGES):
        _run(_npm(), "ci", "--silent", cwd=_PLUGIN)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        package, python = Path(scratch, "package"), Path(scratch, "python")
        _copy_javascript(package)
        _write_manifest(package)
        _gather_python(python)
        shutil.make_archive(str(package / "plugin" / "bundle" / "python"), "zip", python)
        # This gives an archive that npm would: everything below `package/`.
        archive = shutil.make_archive(str(Path(scratch, BUNDLE_NAME)), "gztar", scratch, "package")
        return Path(shutil.move(archive, folder / f"{BUNDLE_NAME}-{dsh_lsp.__version__}.tgz"))


def _copy_javascript(package: Path) -> None:
    """In the layout of `dsh_lsp/`, so that relative imports hold."""
    module, bundle = package / "plugin" / "module", package / "plugin" / "bundle"
    shutil.copytree(_PACKAGE / "client", package / "client", ignore=_LEFT_OUT)
    shutil.copytree(_PLUGIN / "module", module, ignore=_LEFT_OUT)
    bundle.mkdir()
    for path in _HERE.glob("*.mjs"):
        shutil.copy(path, bundle)
    for name in _NPM_PACKAGES:
        shutil.copytree(_PLUGIN / "node_modules" / name, package / "node_modules" / name, ignore=_LEFT_OUT)
    shutil.copytree(_HERE / "locale", package / "locale")
    shutil.copy(_HERE / "cordis.patch.yml", package)


def _write_manifest(package: Path) -> None:
    """From the manifest of the module. DSH refuses two packages of one name, and a user may install both."""
    module = package / "plugin" / "module"
    original = _read_json(module / "package.json")
    (module / "package.json").unlink()
    loader = module / "client.js"
    loader.write_text(loader.read_text("utf-8").replace(f'"{original["name"]}"', f'"{BUNDLE_NAME}"'), "utf-8")
    manifest = {
        "name": BUNDLE_NAME,
        "version": dsh_lsp.__version__,
        "description": _read_json(_HERE / "locale" / "en.json")["meta"]["description"],
        "type": "module",
        "engines": {"dsh": ">=0.2.1-rc.2"},
        "exports": {
            ".": "./plugin/bundle/index.mjs",
            "./client": "./plugin/module/client.js",
            "./locale/*.json": "./locale/*.json",
            "./package.json": "./package.json",
        },
        "dsh": original["dsh"] | {"bundle": {"patch": "./cordis.patch.yml"}},
        "dependencies": {
            name: _read_json(package / "node_modules" / name / "package.json")["version"] for name in _NPM_PACKAGES
        },
        "bundleDependencies": _NPM_PACKAGES,  # So an install asks no registry for anything.
    }
    (package / "package.json").write_text(json.dumps(manifest, indent=2), "utf-8")


def _gather_python(target: Path) -> None:
    pyodide = _read_json(_PLUGIN / "node_modules" / "pyodide" / "pyodide-lock.json")["info"]
    _run(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"),
        *("--target", target, "--requirement", _HERE / "requirements.txt", "--only-binary", ":all:"),
        *("--python-version", pyodide["python"], "--platform", f"pyemscripten_{pyodide['abi_version']}_wasm32"),
    )
    shutil.rmtree(target / "bin", ignore_errors=True)
    shutil.copytree(_PACKAGE, target / "dsh_lsp", ignore=_NOT_PYTHON)
    shutil.copytree(_CLONE / "grammar", target / "dsh_lsp" / "grammar")
    shutil.copy(_HERE / "ada_url.py", target)


def _read_json(path: Path) -> dict[str, Any]:
    value: dict[str, Any] = json.loads(path.read_text("utf-8"))
    return value


def _npm() -> str:
    return shutil.which("npm") or sys.exit("Building the bundle needs Node.js and npm.")


def _run(*command: str | Path, cwd: Path | None = None) -> None:
    if subprocess.run(command, cwd=cwd, check=False).returncode:
        sys.exit(f"The bundle was not built, because this failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m dsh_lsp.plugin.bundle", description=__doc__)
    parser.add_argument("--out-dir", type=Path, default=_CLONE / "dist", metavar="DIR", help="(default: dist)")
    print(build(parser.parse_args().out_dir))
