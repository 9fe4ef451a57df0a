"""The host's own settings, from a `cordis.patch.yml`."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import read_text
from dsh_lsp.workspace.patch_file import UNKNOWN, Row, read_patches, running_rows
from dsh_lsp.workspace.settings_file import validate


class _Plugin(NamedTuple):
    id: str  # The id of the row that installing the plugin creates.
    package: str
    keys: dict[str, str]  # Maps the plugin's settings to our names for them.

    def is_loaded_by(self, row: Row) -> bool:
        """Whether the row loads this plugin.

        A row may have any id: its `name` is the package, or the path of a copy.
        """
        name = row.get("name")
        if not isinstance(name, str):
            return row.get("id") == self.id
        if name.startswith("@"):
            return f"{name}/".startswith(f"{self.package}/")
        folders = re.split(r"[/\\]", name)
        return self.package.rpartition("/")[2] in folders or (len(folders) > 1 and row.get("id") == self.id)


_PLUGINS = (
    _Plugin(
        "intelligent-ui",
        "@an-an-618/dsh-intelligent-ui",
        {"imageHosts": "image-hosts", "allowHttpImages": "allow-http-images", "language": "language"},
    ),
    _Plugin("hook-followup", "dsh-hook-followup", {"max_replies": "max-replies"}),
)


def read_host_config(path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """Returns the settings, and notes on those that keep their default although the file seems to set them.

    Both are keyed by our names.
    """
    installed = [{"id": plugin.id, "name": plugin.package} for plugin in _PLUGINS]
    try:
        rows = running_rows(installed, read_patches(read_text(path), path))
    except RecursionError as error:
        raise DshError(f"{path} has groups nested too deeply") from error
    values: dict[str, Any] = {}
    notes = {}
    for plugin in _PLUGINS:
        config = next((row["config"] for row in reversed(rows) if plugin.is_loaded_by(row) and "config" in row), None)
        for theirs, ours in plugin.keys.items():
            value = config.get(theirs) if isinstance(config, dict) else None
            if config is UNKNOWN or value is UNKNOWN or (isinstance(value, list) and UNKNOWN in value):
                notes[ours] = f"{path} computes `{theirs}` with a tag such as `!!js`, which is not run; set `{ours}`"
            elif ours == "allow-http-images" and not isinstance(value, bool | None):
                notes[ours] = f"{path} leaves `{theirs}` off: to DSH only `true` is true, and `yes` or `on` is text"
            elif value is not None:
                values[ours] = _reply_limit(value) if ours == "max-replies" else value
                validate({ours: values[ours]}, f"{path}, `{theirs}`")
    return values, notes


def _reply_limit(value: object) -> int:
    """Reads the limit on replies as the host's plugin does."""
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        return int(min(max(value, 1), 3))
    return 3
