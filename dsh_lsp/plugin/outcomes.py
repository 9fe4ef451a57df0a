"""What comes of a call: a program to draw or a refusal, and what the model is told of repairs and findings."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.analysis.payload import Payload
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
# Help is written for those who keep cards in files, and can turn formulas on by a file's name.
_WITHOUT_FORMULAS = "Here no card takes formulas: use no functions, `let` or `for`."
_SUBMIT_LABELS = {"label": "submitLabel", "noteLabel": "noteLabel"}  # A key of the program's `submit`, and of `ask`.


class Drawn(NamedTuple):
    program: Any
    control_ids: list[str]  # With the title, these tell which draft a corrected card replaces.
    default_labels: list[str]  # The keys of `submit` that the author left out, which may follow DSH's language.
    repairs: str = ""
    warnings: str = ""  # The module sends these only if the model has not been warned enough in this turn.

    @classmethod
    def of(cls, payload: Payload) -> "Drawn":
        assert payload.card is not None
        ask = payload.card.ask
        default_labels = [key for key, field in _SUBMIT_LABELS.items() if ask and not ask.has(field)]
        return cls(payload.program, list(payload.card.controls), default_labels)

    def to_json(self) -> dict[str, Any]:
        return {
            "program": self.program,
            "controlIds": self.control_ids,
            "defaultLabels": self.default_labels,
            "repairs": self.repairs,
            "warnings": self.warnings,
        }


class Refused(NamedTuple):
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {"refusal": self.reason}


Outcome = Drawn | Refused


class _Reading(NamedTuple):
    """A call's findings before its repairs, and the call and its findings after them."""

    found: list[Diagnostic]
    repaired: Analysis
    remaining: list[Diagnostic]
    is_repaired: bool = False


def outcome_of_call(tool: str, arguments: object, settings: Settings, switches: Switches) -> Outcome:
    call = call_text(tool, arguments)
    written = analyse(call, settings, tool=tool, formulas=switches.formulas)
    if switches.formulas and not compiles(written):
        # A plain card may quote `{= … }` where a card with formulas would evaluate it.
        plain = analyse(call, settings, tool=tool)
        written = plain if compiles(plain) else written
    reading = _read(written, switches)
    if not compiles(reading.repaired):
        return Refused(_refusal(tool, reading, switches))
    [payload] = reading.repaired.payloads
    return Drawn.of(payload)._replace(
        repairs=_repairs(reading) if reading.is_repaired else "",
        warnings=_request_to_mend(tool, reading.remaining, switches),
    )


def call_text(tool: str, arguments: object) -> str:
    return json.dumps({"name": tool, "arguments": arguments}, ensure_ascii=False)


def compiles(analysis: Analysis) -> bool:
    return len(analysis.payloads) == 1 and analysis.payloads[0].has_program and analysis.payloads[0].card is not None


def findings_of(analysis: Analysis) -> list[Diagnostic]:
    """Pointers start at the arguments, which is all that the model wrote."""
    findings = diagnostics_of(analysis, UNNAMED_INPUT)
    return [replace(finding, pointer=finding.pointer.removeprefix("/arguments"), line=1) for finding in findings]


def with_severity(severity: Severity, findings: list[Diagnostic]) -> list[Diagnostic]:
    return [finding for finding in findings if finding.severity == severity]


def _read(written: Analysis, switches: Switches) -> _Reading:
    found = findings_of(written)
    if not (switches.repairs and any(_is_repairable(finding) and finding.severity != "hint" for finding in found)):
        return _Reading(found, written, found)
    repaired = fix_all(written, written.of).analysis
    return _Reading(found, repaired, findings_of(repaired), is_repaired=repaired.text != written.text)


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
    warnings = with_severity("warning", findings)
    if not (warnings and switches.warnings):
        return ""
    return (
        f"The reader would see something wrong:\n{_feedback(warnings, switches)}\n"
        f"Do not stop yet: call {tool} again now with the whole card, corrected, under the same title. "
        "It replaces this one."
    )


def _refusal(tool: str, reading: _Reading, switches: Switches) -> str:
    """The model writes the whole card again, so it gets the findings of its own text and those that repairs reveal."""
    known = {(finding.code, finding.message) for finding in reading.found}
    findings = reading.found + [new for new in reading.remaining if (new.code, new.message) not in known]
    findings.sort(key=_is_repairable)  # If some must be left out, let it be those that we can mend ourselves.
    shown = with_severity("error", findings) + (with_severity("warning", findings) if switches.warnings else [])
    return (
        f"The card was not drawn. Correct all of this, and call {tool} again with the whole card:\n"
        f"{_feedback(shown, switches)}"
    )


def _feedback(findings: list[Diagnostic], switches: Switches) -> str:
    text = feedback(findings, limit=_LONGEST_REFUSAL)
    return text if switches.formulas else f"{text}\n{_WITHOUT_FORMULAS}"
