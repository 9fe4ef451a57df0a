"""What the plugin's module may ask of Python, in a child process or in Pyodide. `module/types.d.ts` has the shapes.

Python keeps nothing between requests and reads no file: the module sends the text of each stored card.
"""

import json
from typing import Any

from dsh_lsp.model.settings import Settings
from dsh_lsp.plugin.outcomes import outcome_of_call
from dsh_lsp.plugin.stored_cards import FileNeeded, StoredCard, outcome_of_stored_card, summary_of
from dsh_lsp.plugin.switches import Switches
from dsh_lsp.plugin.system_prompt import prompt_sections
from dsh_lsp.syntax.json_writer import json_text

# The greeting compiles this, so that the reader's first card does not wait for imports.
_WARM_UP_SPEC = {
    "title": "Loan",
    "let": {"interest": "loan * 0.04"},
    "controls": [
        {"kind": "slider", "id": "loan", "label": "Loan", "min": 1, "max": 9},
        {"kind": "stat", "label": "Interest", "value": "{= money(interest, '$') }"},
        {"kind": "txt", "text": "A slip, which loads the fixes."},
    ],
}


def reply_to(line: str) -> str:
    """One line of JSON for another. A failure costs only this request."""
    try:
        return json_text({"answer": answer(json.loads(line))})
    except Exception as error:
        return json_text({"failure": repr(error)})


def answer(request: dict[str, Any]) -> dict[str, Any]:
    config = request.get("settings", {})
    settings, switches = _settings_of(config), Switches.of(config)
    if request["ask"] == "greeting":
        outcome_of_call("render_ui", {"spec": _WARM_UP_SPEC}, settings, switches)
        return {"prompts": {"formulas": prompt_sections(formulas=True), "plain": prompt_sections(formulas=False)}}
    if request["ask"] == "call":
        return outcome_of_call(request["tool"], request["arguments"], settings, switches).to_json()
    card = StoredCard(request["name"], request["path"], request["files"])
    try:
        if request["ask"] == "summary":
            return {"summary": summary_of(card, settings)}
        return outcome_of_stored_card(card, request["tool"], request["arguments"], settings).to_json()
    except FileNeeded as needed:
        return {"needs": needed.path}


def _settings_of(config: dict[str, Any]) -> Settings:
    return Settings(
        image_hosts=[name for name in config.get("imageHosts") or () if name.strip()],
        allow_http_images=config.get("allowHttpImages") is True,
        language="en" if config.get("language") == "en" else "zh",
    )
