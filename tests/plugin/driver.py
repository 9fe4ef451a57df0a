"""Asks the plugin's compiler through its own Node code, but outside DSH. The benchmarks use this too."""

import json
import math
import subprocess
import tarfile
from pathlib import Path


def ask(requests, **python_or_bundle):
    """See `driver.mjs`."""
    command = ["node", Path(__file__).with_suffix(".mjs")]
    text = json.dumps({"requests": requests, **python_or_bundle}, default=str)
    return json.loads(subprocess.run(command, input=text.encode(), check=True, stdout=subprocess.PIPE).stdout)


def unpacked(tarball, folder):
    with tarfile.open(tarball) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"


def request_for(arguments):
    return {"ask": "call", "tool": "ask_with_ui" if "ask" in arguments else "render_ui", "arguments": arguments}


def arguments_in(text):
    """As the plugin sends them: JavaScript writes an infinite number as `null`."""
    try:
        value = json.loads(text, parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else None)
    except ValueError:
        return {"source": text}
    return value if isinstance(value, dict) and value.keys() & {"spec", "source"} else {"spec": value}


def requests_for(paths):
    return [request_for(arguments_in(path.read_text(encoding="utf-8"))) for path in paths]
