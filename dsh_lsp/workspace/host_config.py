"""The host's own settings, from a `cordis.patch.yml`."""

from pathlib import Path
from typing import Any

import yaml

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import read_text
from dsh_lsp.workspace.settings_file import validate

_KEYS = {
    "intelligent-ui": {"imageHosts": "image-hosts", "allowHttpImages": "allow-http-images", "language": "language"},
    "hook-followup": {"max_replies": "max-replies"},
}
_UNKNOWN = object()


class _Loader(yaml.SafeLoader):
    """Reads a tagged value, such as `!!js …`, as unknown. It is never evaluated."""


_Loader.add_multi_constructor("", lambda loader, tag, node: _UNKNOWN)


def read_host_config(path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings, and a note for each whose value cannot be known; both under our names."""
    try:
        patches = yaml.load(read_text(path), _Loader) or []
    except (yaml.YAMLError, RecursionError, ValueError, KeyError, AttributeError) as error:  # As for `!!bool x`.
        raise DshError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(patches, list):
        raise DshError(f"{path} must be a YAML list of patches")
    configs = {}
    for patch in (patch for patch in patches if isinstance(patch, dict)):
        inserted = patch.get("insert")
        for row in inserted if isinstance(inserted, list) else [patch]:
            if isinstance(row, dict) and isinstance(row.get("id"), str) and "config" in row:
                configs[row["id"]] = row["config"]  # A later patch replaces the whole config.

    values: dict[str, Any] = {}
    notes = {}
    for row_id, keys in _KEYS.items():
        config = configs.get(row_id)
        for theirs, ours in keys.items():
            value = config.get(theirs) if isinstance(config, dict) else config if config is _UNKNOWN else None
            if value is _UNKNOWN or (isinstance(value, list) and _UNKNOWN in value):
                notes[ours] = f"{path} computes `{theirs}` with a tag such as `!!js`, which is not run; set `{ours}`"
            elif value is not None:
                values[ours] = _reply_limit(value) if ours == "max-replies" else value
                validate({ours: values[ours]}, f"{path}, `{theirs}`")
    return values, notes


def _reply_limit(value: object) -> int:
    """As the plugin reads it."""
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        return int(min(max(value, 1), 3))
    return 3
