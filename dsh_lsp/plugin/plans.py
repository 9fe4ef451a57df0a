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
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import shorten
from dsh_lsp.plugin.switches import Switches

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
    """A call, read as a plain card or as one with formulas, and repaired."""

    found: list[Diagnostic]
    repaired: str
    remaining: list[Diagnostic]

    @property
    def compiles(self) -> bool:
        return not _only("error", self.remaining)


def plan_call(tool: str, arguments: object, settings: Settings, switches: Switches) -> Plan:
    call = json.dumps({"name": tool, "arguments": arguments}, ensure_ascii=False)
    plain = _read(analyse(call, settings, tool=tool), switches.repairs)
    if not plain.compiles:
        return Plan([Attempt()], 0, _refusal(tool, plain, switches))
    warnings = _request_to_mend(tool, plain.remaining, switches)
    if plain.repaired == call:
        return Plan([Attempt(warnings=warnings)])
    repaired = Attempt(plain.repaired, _repairs(plain), warnings)
    if _only("error", plain.found):
        # A newer host may know the very field that we would rename, so it sees the model's own call first.
        return Plan([Attempt(), repaired], 1, repaired.note)
    return Plan([repaired, Attempt(warnings=_request_to_mend(tool, plain.found, switches))], 1)


def _read(analysis: Analysis, repairs: bool) -> _Reading:
    found = _findings(analysis)
    if not (repairs and any(_is_repairable(finding) and finding.severity != "hint" for finding in found)):
        return _Reading(found, analysis.text, found)
    repaired = fix_all(analysis, analysis.of).analysis
    return _Reading(found, repaired.text, _findings(repaired))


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
    return (
        f"The card was drawn, but the reader would see something wrong:\n{feedback(warnings)}\n"
        f"Do not stop yet: call {tool} again now with the whole card, corrected. It replaces this one."
    )


def _refusal(tool: str, reading: _Reading, switches: Switches) -> str:
    """The model writes the whole card again, so it gets the findings of its own text, and those that repairs bared."""
    known = {(finding.code, finding.message) for finding in reading.found}
    findings = reading.found + [new for new in reading.remaining if (new.code, new.message) not in known]
    findings.sort(key=_is_repairable)  # If some must be left out, let it be those that we can mend ourselves.
    shown = _only("error", findings) + (_only("warning", findings) if switches.warnings else [])
    return f"The card was not drawn. Correct all of this, and call {tool} again with the whole card:\n" + feedback(
        shown, limit=_LONGEST_REFUSAL
    )
