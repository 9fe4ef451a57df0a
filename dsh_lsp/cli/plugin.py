"""`dsh-lsp plugin`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from dsh_lsp import plugin
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, complain, print_lines
from dsh_lsp.model.errors import DshError
from dsh_lsp.plugin.health import faults_of
from dsh_lsp.plugin.row import ID, Config, has_row, patch_text, running_row, with_row, without_row
from dsh_lsp.plugin.switches import Switches
from dsh_lsp.workspace.files import explained, read_text
from dsh_lsp.workspace.writing import write_text

_MODULE = str(Path(plugin.__file__).absolute().parent / "module" / "index.mjs")


def run(options: Namespace) -> int:
    switches = {name: value for name in Switches._fields if (value := getattr(options, name)) is not None}
    if switches and options.action not in ("install", "patch"):
        raise DshError("--repairs, --formulas and --warnings go with `install` or `patch`")
    # Not the real path: a virtual environment's Python is a link to one that lacks our package.
    config = {"python": sys.executable} | switches
    if options.action == "patch":
        print(patch_text(_MODULE, config))
        return FINE
    home = options.dsh_home or os.environ.get("DSH_HOME", "").strip() or "~/.dsh"
    path = Path(os.path.expanduser(home), "cordis.patch.yml").absolute()  # noqa: PTH111 (the other raises on `~nobody`)
    if options.action == "install":
        return _install(path, config)
    return _uninstall(path) if options.action == "uninstall" else _status(path)


def _install(path: Path, config: Config) -> int:
    try:
        old = _read(path)
        new = with_row(old, _MODULE, config)
        row = running_row(new)
        if new != old:
            _write(path, new, old)
    except DshError as error:
        complain(f"{path} was left alone: {error}. Put this row into its list yourself:")
        print(patch_text(_MODULE, config))
        return BAD_USAGE
    print_lines(f"Already installed in {path}." if new == old else f"Installed in {path}. Restart DSH to load it.")
    if row is None or any(row.config.get(key) != value for key, value in config.items()):
        print_lines(f"But the file disables the row, or a later patch for `{ID}` replaces its `config`.")
    return FINE


def _uninstall(path: Path) -> int:
    try:
        old = _read(path)
        new = None if old is None else without_row(old)
        if new == old:
            print_lines(f"Not installed in {path}.")
            return FINE
        if new is None:
            with explained("remove", path):
                path.unlink()
        else:
            _write(path, new, old)
    except DshError as error:
        raise DshError(f"{path} was left alone: {error}. Remove the `{ID}` row yourself") from error
    print_lines(f"Removed from {path}. Restart DSH to unload it.")
    return FINE


def _status(path: Path) -> int:
    try:
        text = _read(path) or ""
        is_installed, row = has_row(text), running_row(text)
    except DshError as error:
        raise DshError(f"{path} cannot be read: {error}") from error
    if not is_installed:
        print_lines(f"Not installed in {path}. Run `dsh-lsp plugin install`.")
        return FAILED
    if row is None:
        print_lines(f"Installed in {path}, but disabled there. Remove `disabled: true` for `{ID}` or its group.")
        return FAILED
    if faults := faults_of(row, path.parent):
        print_lines(f"Installed in {path}, but not working:\n" + "\n".join(f"- {fault}" for fault in faults))
        return FAILED
    switches = ", ".join(
        f"{name} {'on' if is_on else 'off'}" for name, is_on in Switches.of(row.config)._asdict().items()
    )
    print_lines(f"Installed in {path}, and working: {switches}.\nPython: {row.config['python']}")
    if row.module != _MODULE:
        print_lines("That is another copy of dsh-lsp than this one. To use this one, run `dsh-lsp plugin install`.")
    return FINE


def _read(path: Path) -> str | None:
    return read_text(path) if os.path.lexists(path) else None


def _write(path: Path, text: str, old: str | None) -> None:
    """The file may be a link into a folder of dotfiles."""
    write_text(path, text, within=Path(os.path.realpath(path)).parent, was=old)
