"""The plugin's child: answers each line of standard input with a line, until DSH ends. See `module/child.mjs`."""

import json
import signal
import sys
from typing import Any

from dsh_lsp.model.settings import Settings
from dsh_lsp.plugin.plans import plan_call
from dsh_lsp.plugin.prompt import FORMULA_EXAMPLE, section
from dsh_lsp.plugin.switches import Switches


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in DSH's terminal reaches us too, and need not end DSH.
    for line in sys.stdin.buffer:
        reply: dict[str, object]
        try:
            reply = {"answer": answer(json.loads(line))}
        except Exception as error:  # The host gets this call as it is, and the next one finds us warm.
            reply = {"failure": repr(error)}
        # The first line break ends whatever else has printed, such as a site customisation.
        sys.stdout.buffer.write(f"\n{json.dumps(reply)}\n".encode())
        sys.stdout.buffer.flush()


def answer(request: dict[str, Any]) -> dict[str, Any]:
    switches = Switches.of(request["config"])
    if request["ask"] == "greeting":
        # This loads now what a first card would have to wait for.
        plan_call("render_ui", {"spec": FORMULA_EXAMPLE}, Settings(), switches)
        return {"section": section(formulas=switches.formulas)}
    return plan_call(request["tool"], request["arguments"], _settings_of(request["host"]), switches).to_json()


def _settings_of(host: dict[str, Any]) -> Settings:
    return Settings(
        image_hosts=[name for name in host.get("imageHosts") or () if name.strip()],
        allow_http_images=host.get("allowHttpImages") is True,
        language="en" if host.get("language") == "en" else "zh",
    )


if __name__ == "__main__":
    main()
