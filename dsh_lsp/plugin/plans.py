"""What to hand the host for one call, and what to tell the model.

Nothing here refuses a card. The host is offered each attempt in turn, the model's own call always among them, and
our errors are shown only if it refuses them all.
"""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.feedback import UNNAMED_INPUT, feedback
from dsh_lsp.model.findings import Severity
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import shorten
from dsh_lsp.plugin.switches import Switches
from dsh_lsp.syntax.json_writer import json_text

_LONGEST_REFUSAL = 7000  # DSH cuts the middle out of old results of more than 8,192 characters.
_MOST_REPAIRS_NAMED = 4
_LONGEST_REPAIR = 120


class Attempt(NamedTuple):
    call: str | None = None  # JSON with the `arguments` for the host. None stands for the model's own.
    note: str = ""  # For the model, if the host takes this attempt.
    warnings: str = ""  # Likewise, unless it has been warned enough in this turn.


class Plan(NamedTuple):
    attempts: list[Attempt]
    # If every attempt fails, the model gets the host's error for one of them, or none, and then our text.
    quoted_attempt: int | None = 0
    refusal: str = ""

    def to_json(self) -> dict[str, Any]:
        attempts = [attempt._asdict() for attempt in self.attempts]
        return {"attempts": attempts, "quotedAttempt": self.quoted_attempt, "refusal": self.refusal}


class _Reading(NamedTuple):
    """A call, read as a plain card or as one with formulas, before and after its repairs."""

    written: Analysis
    found: list[Diagnostic]
    repaired: Analysis
    remaining: list[Diagnostic]


def plan_call(tool: str, arguments: object, settings: Settings, switches: Switches) -> Plan:
    call = json.dumps({"name": tool, "arguments": arguments}, ensure_ascii=False)
    plain = analyse(call, settings, tool=tool)
    # A card that needs no formulas is never expanded, so that one that quotes `{= 1 + 1 }` still does.
    if _compiles(plain) or not switches.formulas:
        return _plan_plain(tool, _read(plain, switches), switches)
    reading = _read(analyse(call, settings, tool=tool, formulas=True), switches)
    if _compiles(repaired := plain.of(reading.repaired.text)):
        return _plan_plain(tool, _Reading(plain, reading.found, repaired, _findings(repaired)), switches)
    if not _compiles(reading.repaired):
        # The host's error misleads if it may be about a formula.
        is_about_same_faults = _error_paths(plain) <= _error_paths(reading.written)
        return Plan([Attempt()], 0 if is_about_same_faults else None, _refusal(tool, reading, switches))
    [payload] = reading.repaired.payloads
    note = "" if reading.repaired.text == call else _repairs(reading)
    expanded = Attempt(json_text(payload.plain), note, _request_to_mend(tool, reading.remaining, switches))
    return Plan([expanded, Attempt()], 0, "That is about the card with its formulas expanded.")


def _plan_plain(tool: str, reading: _Reading, switches: Switches) -> Plan:
    if not _compiles(reading.repaired):
        return Plan([Attempt()], 0, _refusal(tool, reading, switches))
    warnings = _request_to_mend(tool, reading.remaining, switches)
    if reading.repaired.text == reading.written.text:
        return Plan([Attempt(warnings=warnings)])
    repaired = Attempt(reading.repaired.text, _repairs(reading), warnings)
    if _compiles(reading.written):
        return Plan([repaired, Attempt(warnings=_request_to_mend(tool, reading.found, switches))], 1)
    # A newer host may know the very field that we would rename, so it sees the model's own call first.
    return Plan([Attempt(), repaired], 1, repaired.note)


def _read(written: Analysis, switches: Switches) -> _Reading:
    found = _findings(written)
    if not (switches.repairs and any(_is_repairable(finding) and finding.severity != "hint" for finding in found)):
        return _Reading(written, found, written, found)
    repaired = fix_all(written, written.of).analysis
    return _Reading(written, found, repaired, _findings(repaired))


def _compiles(analysis: Analysis) -> bool:
    return all(payload.compiles for payload in analysis.payloads)


def _error_paths(analysis: Analysis) -> set[JsonPath]:
    return {f.path for payload in analysis.payloads for f in payload.findings if f.severity == "error"}


def _findings(analysis: Analysis) -> list[Diagnostic]:
    """Pointers start at the arguments, which is all that the model wrote."""
    findings = diagnostics_of(analysis, UNNAMED_INPUT)
    return [replace(finding, pointer=finding.pointer.removeprefix("/arguments"), line=1) for finding in findings]


def _only(severity: Severity, findings: list[Diagnostic]) -> list[Diagnostic]:
    return [finding for finding in findings if finding.severity == severity]


def _is_repairable(finding: Diagnostic) -> bool:
    return finding.fix is not None and finding.fix.safe


def _repairs(reading: _Reading) -> str:
    remaining = {(finding.code, finding.pointer) for finding in reading.remaining}
    repairs = [
        shorten(f"{finding.fix.title} at {finding.pointer or 'the top level'}", _LONGEST_REPAIR)
        for finding in reading.found
        if finding.fix and finding.fix.safe and (finding.code, finding.pointer) not in remaining
    ]
    if len(repairs) > _MOST_REPAIRS_NAMED:
        repairs[_MOST_REPAIRS_NAMED:] = [f"and {len(repairs) - _MOST_REPAIRS_NAMED:,} more"]
    return f"Repaired for you: {'; '.join(repairs) or 'small slips'}."


def _request_to_mend(tool: str, findings: list[Diagnostic], switches: Switches) -> str:
    """The host's receipt tells the model to stop, so this has to ask for another call in so many words."""
    warnings = _only("warning", findings)
    if not (warnings and switches.warnings):
        return ""
    text = _with_word_on_formulas(feedback(warnings), switches)
    return (
        f"The card was drawn, but the reader would see something wrong:\n{text}\n"
        f"Do not stop yet: call {tool} again now with the whole card, corrected. It replaces this one."
    )


def _refusal(tool: str, reading: _Reading, switches: Switches) -> str:
    """The model writes the whole card again, so it gets the findings of its own text, and those that repairs bared."""
    known = {(finding.code, finding.message) for finding in reading.found}
    findings = reading.found + [new for new in reading.remaining if (new.code, new.message) not in known]
    findings.sort(key=_is_repairable)  # If some must be left out, let it be those that we can mend ourselves.
    shown = _only("error", findings) + (_only("warning", findings) if switches.warnings else [])
    text = _with_word_on_formulas(feedback(shown, limit=_LONGEST_REFUSAL), switches)
    return f"The card was not drawn. Correct all of this, and call {tool} again with the whole card:\n{text}"


def _with_word_on_formulas(text: str, switches: Switches) -> str:
    """Help is written for those who keep cards in files, and turn formulas on by a file's name."""
    if "dshx" not in text:
        return text
    if switches.formulas:
        return f"{text}\nHere every card takes formulas, as a `*.dshx.json` card does."
    return f"{text}\nHere no card takes formulas: use no functions, `let` or `for`."
