"""The findings that a project does not want to see. A refusal by the host is never one of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.rules import all_rules
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.places import Place
from dsh_lsp.model.settings import AcceptedWarning, Settings
from dsh_lsp.model.wording import code, nearest, quoted, shorten
from dsh_lsp.sources.forms import Form

STALE_ACCEPTANCE = Rule(
    "stale-acceptance",
    "warning",
    """An entry of `dsh-lsp-accepted.json` matches no warning any more.

    The warning was mended, or the node's label or the marked text has changed. `check --accept-warnings` brings the
    file up to date.""",
)
INEFFECTIVE_IGNORE = Rule(
    "ineffective-ignore",
    "warning",
    "A `dsh-lsp: ignore` comment names an error, which cannot be ignored, or misspells a rule.",
)

_NAMING_KEYS = ("id", "label", "title", "text")
_LONGEST_TEXT = 200


def rules_named(words: Sequence[str]) -> list[str]:
    """The words of an `ignore` comment that are meant as rules. The others give the reason."""
    like_codes = [word for word in words if re.fullmatch(r"[a-z]+(?:[-_][a-z]+)+", word)]
    if len(like_codes) == len(words):
        return like_codes
    return [word for word in like_codes if nearest(word, all_rules())]


def silenced(payload: Payload, form: Form, ignored: Sequence[str]) -> Payload:
    """Drops the warnings that a comment names or that are accepted, and gives the rest their configured levels."""
    settings = payload.request.settings
    if not (ignored or settings.accepted or settings.rules):
        return payload
    unused, used, kept = Counter(settings.accepted), [], []
    for finding in [*payload.findings, *filter(None, map(_ineffective, ignored))]:
        if unused and (entry := acceptance_of(finding, payload, form)) and unused[entry]:
            unused[entry] -= 1
            used.append(entry)
        elif finding.rule.severity == "error" or finding.rule.code not in ignored:
            kept.append(finding)
    return replace(payload, findings=_at_levels(kept, settings), accepted=tuple(used))


def _ineffective(name: str) -> Finding | None:
    place, rules = Place((), "head"), all_rules()
    if name not in rules:
        help = f"did you mean {code(near)}?" if (near := nearest(name, rules)) else "`dsh-lsp rule` lists them"
        return INEFFECTIVE_IGNORE.at(place, f"the comment above names {code(name)}, which is not a rule", help)
    if rules[name].severity == "error":
        message = f"the comment above names {code(name)}, but an error cannot be ignored"
        return INEFFECTIVE_IGNORE.at(place, message, "a comment that names no rule exempts the whole fence")
    return None


def _at_levels(findings: list[Finding], settings: Settings) -> list[Finding]:
    kept = []
    for finding in findings:
        level = "error" if finding.severity == "error" else settings.rules.get(finding.rule.code, finding.severity)
        if level != "off":
            kept.append(finding._replace(severity=level))
    return kept


def acceptance_of(finding: Finding, payload: Payload, form: Form) -> AcceptedWarning | None:
    """The entry that would silence a finding, or None if none can."""
    if finding.rule.severity == "error" or finding.rule.code in _NEVER_ACCEPTED:
        return None
    node, field = payload.field_at(finding.path)
    names = (node.raw.get(key) for key in _NAMING_KEYS) if node else ()
    name = next((name for name in names if isinstance(name, str)), "")
    spec = payload.card and payload.card.spec
    title = spec.raw.get("title") if spec and (payload.prefix or not form.is_one_json) else ""
    return AcceptedWarning(
        rule=finding.rule.code,
        card=shorten(title) if isinstance(title, str) else "",
        node=f"{node.kind} {shorten(name)}".strip() if node else "",
        field=field,
        text=shorten(_marked_text(finding, payload), _LONGEST_TEXT),
    )


_NEVER_ACCEPTED = (STALE_ACCEPTANCE.code, INEFFECTIVE_IGNORE.code, "more-findings")


def _marked_text(finding: Finding, payload: Payload) -> str:
    """Returns the text that a finding marks, or empty text for a container.

    It is decoded, so it does not depend on how the JSON is laid out or escaped.
    """
    if finding.place.part not in ("string", "value"):
        return ""
    found = payload.request.document.find(finding.place.path)
    value = found.node.value
    if not isinstance(value, str):
        return "" if isinstance(value, dict | list) else found.document.text[found.node.start : found.node.end]
    return value[slice(*finding.place.span)] if finding.place.part == "string" else value


def entries_in_use(payloads: Sequence[Payload]) -> Counter[AcceptedWarning]:
    """Counts the accepted entries that are in use.

    Each payload of a file can use all of them, so the counts are not added.
    """
    used: Counter[AcceptedWarning] = Counter()
    for payload in payloads:
        used |= Counter(payload.accepted)
    return used


def with_stale_entries(payloads: list[Payload], settings: Settings) -> list[Payload]:
    """Reports the unused entries on the first payload.

    An error may hide a warning, so none is reported while there is one.
    """
    if not (settings.accepted and payloads and all(payload.compiles for payload in payloads)):
        return payloads
    stale = Counter(settings.accepted) - entries_in_use(payloads)
    findings = _at_levels(list(map(_stale, stale)), settings)
    return [payloads[0].with_findings(findings), *payloads[1:]] if findings else payloads


def _stale(entry: AcceptedWarning) -> Finding:
    spot = entry.node or entry.field
    where = (f" at {code(spot)}" if spot else "") + (f" in {quoted(entry.card)}" if entry.card else "")
    message = f"the accepted {code(entry.rule)}{where} is no longer found"
    help = "remove it from `dsh-lsp-accepted.json`, as `check --accept-warnings` does"
    return STALE_ACCEPTANCE.at(Place((), "head"), message, help)
