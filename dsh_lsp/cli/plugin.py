"""`dsh-lsp plugin`."""

import os
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import plugin
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, complain, print_lines
from dsh_lsp.model.errors import DshError
from dsh_lsp.plugin.health import faults_of, has_bundle, is_bundle_on, module_path
from dsh_lsp.plugin.row import Config, has_row, patch_text, running_row, with_row, without_row
from dsh_lsp.plugin.switches import Switches
from dsh_lsp.workspace.files import explained, read_text, real_path
from dsh_lsp.workspace.writing import write_text

_MODULE = str(Path(plugin.__file__).absolute().parent / "module" / "index.mjs")
_PATCH_FILE = "cordis.patch.yml"
_UNUSED_HOME = (
    "DSH has never been started with the home {home}. If you already use DSH, it has another home, as a desktop app "
    "may: name that with --dsh-home, or add the bundle on its Plugins page."
)


class _Report(NamedTuple):
    """What `status` says of one installation."""

    works: bool
    text: str


def run(options: Namespace) -> int:
    switches = {name: value for name in Switches._fields if (value := getattr(options, name)) is not None}
    if switches and options.action not in ("install", "patch"):
        raise DshError("--repairs, --formulas and --warnings go with `install` or `patch`")
    # The path is not resolved, since a virtual environment's Python is a link to one that lacks our package.
    config = {"python": sys.executable} | switches
    if options.action == "patch":
        print(patch_text(_MODULE, config))
        return FINE
    home = options.dsh_home or os.environ.get("DSH_HOME", "").strip() or "~/.dsh"
    path = Path(os.path.expanduser(home), _PATCH_FILE).absolute()  # noqa: PTH111 (the other raises on `~nobody`)
    if options.action == "install":
        return _install(path, config)
    return _uninstall(path) if options.action == "uninstall" else _status(path)


def _install(path: Path, config: Config) -> int:
    try:
        old = _read(path)
        new = with_row(old, _MODULE, config, _readable_profile_patches(path.parent))
        row = running_row(new)
        if new != old:
            _write(path, new, old)
    except DshError as error:
        complain(f"{path} was left alone: {error}. Put this row into its list yourself:")
        print(patch_text(_MODULE, config))
        return BAD_USAGE
    print_lines(f"Already installed in {path}." if new == old else f"Installed in {path}. Restart DSH to load it.")
    if row is None or any(row.config.get(key) != value for key, value in config.items()):
        print_lines("But the file disables the row, or a later patch for it replaces its `config`.")
    if not _profiles(path.parent):
        print_lines(_UNUSED_HOME.format(home=path.parent))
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
        raise DshError(f"{path} was left alone: {error}. Remove the row of dsh-lsp yourself") from error
    print_lines(f"Removed from {path}. Restart DSH to unload it.")
    return FINE


def _status(path: Path) -> int:
    profiles = _profiles(path.parent)
    home_patch = _patch_in(path)
    reports = [_row_report(path, home_patch)] if has_row(home_patch) else []
    for profile in profiles:
        patch = _patch_in(profile / _PATCH_FILE)
        if has_row(patch):  # DSH applies the home's patches after the profile's.
            reports.append(_row_report(profile / _PATCH_FILE, patch, home_patch))
        if has_bundle(profile):
            reports.append(_bundle_report(profile, patch, home_patch))
    print_lines(
        "\n".join(report.text for report in reports) or f"Not installed in {path}. Run `dsh-lsp plugin install`."
    )
    if not profiles:
        print_lines(_UNUSED_HOME.format(home=path.parent))
    return FINE if any(report.works for report in reports) else FAILED


def _row_report(path: Path, *patches: str) -> _Report:
    if (row := running_row(*patches)) is None:
        return _Report(False, f"Installed in {path}, but disabled. Remove `disabled: true` for its row or group.")
    if faults := faults_of(row, path.parent):
        return _Report(False, f"Installed in {path}, but not working:\n" + "\n".join(f"- {fault}" for fault in faults))
    switches = ", ".join(
        f"{name} {'on' if is_on else 'off'}" for name, is_on in Switches.of(row.config)._asdict().items()
    )
    lines = [f"Installed in {path}, and its Python answers: {switches}.", f"Python: {row.config['python']}"]
    if not module_path(row, path.parent).samefile(_MODULE):
        lines.append("That is another copy of dsh-lsp than this one. To use this one, run `dsh-lsp plugin install`.")
    return _Report(True, "\n".join(lines))


def _bundle_report(profile: Path, *patches: str) -> _Report:
    state = "switched on" if (is_on := is_bundle_on(profile, *patches)) else "switched off on DSH's Plugins page"
    return _Report(is_on, f"The bundle is installed in the profile `{profile.name}`, and {state}.")


def _profiles(home: Path) -> list[Path]:
    """Returns the folders of the profiles. DSH makes a profile's folder when it first runs that profile."""
    return sorted(manifest.parent for manifest in home.glob("profiles/*/package.json"))


def _patch_in(path: Path) -> str:
    """The text of a patch file that DSH can read, or empty if there is no file."""
    try:
        has_row(text := _read(path) or "")
    except DshError as error:
        raise DshError(f"{path} cannot be read: {error}") from error
    return text


def _readable_profile_patches(home: Path) -> list[str]:
    patches = []
    for profile in _profiles(home):
        with suppress(DshError):  # A broken profile does not start, so no row of it can clash with ours.
            patches.append(_patch_in(profile / _PATCH_FILE))
    return patches


def _read(path: Path) -> str | None:
    return read_text(path) if os.path.lexists(path) else None


def _write(path: Path, text: str, old: str | None) -> None:
    """Writes through a link wherever it leads, since the file may be linked into a folder of dotfiles."""
    write_text(path, text, within=real_path(path).parent, was=old)
