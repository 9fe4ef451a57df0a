"""`check --statistics`: the shares and rankings of a run, as text and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from dsh_lsp.analysis.analysis import Analysis, SavedReply, analyse
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.tally import Ranking, Tally
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.model.places import path_of
from dsh_lsp.model.wording import count, shorten
from dsh_lsp.sources.forms import JSON
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text

BY_FILE = "file"
_MOST_GROUPS = 5000  # Further values of a field share one group, so that memory does not grow with the records.
_OTHERS = json.dumps("(others)")
_FIELDS_SHOWN = 30
_GROUPS_SIDE_BY_SIDE = 6


@dataclass
class Groups:
    """A tally for each file or value of `--by`, keyed by its JSON text, in order of first appearance."""

    by: str | None
    tallies: dict[str, Tally] = field(default_factory=dict)

    def count(self, analysis: Analysis, name: str, total: Tally) -> None:
        """Counts each record in its group and in the total."""
        for record in analysis.records():
            tally = Tally(compiling_after_fixes=_compiling_after_fixes(record, analysis))
            tally.count_record(record)
            tally.count_fields(record)
            total.add(tally)
            if self.by:
                self._group(json_text(group_of(record, name, self.by))).add(tally)

    def add(self, other: "Groups") -> None:
        for key, tally in other.tallies.items():
            self._group(key).add(tally)

    def _group(self, key: str) -> Tally:
        if key not in self.tallies and len(self.tallies) >= _MOST_GROUPS and self.by != BY_FILE:
            key = _OTHERS
        return self.tallies.setdefault(key, Tally())


def group_of(record: SavedReply, file: str, by: str) -> object:
    """The record's value of `--by`. An object or an array gives its text, and what cannot be read gives None."""
    value = file if by == BY_FILE else record.value_at(path_of(by))
    return json_text(value, spaced=True) if isinstance(value, dict | list) else json.loads(json_text(value))


def _compiling_after_fixes(record: SavedReply, analysis: Analysis) -> int:
    if all(payload.compiles for payload in record.payloads):
        return len(record.payloads)
    if not all(payload.is_rewritable for payload in record.payloads):
        return sum(payload.compiles or _copy_compiles_after_fixes(payload) for payload in record.payloads)
    alone = analysis.of(analysis.text[slice(*record.span)])
    compiling = sum(payload.compiles for payload in fix_all(alone, alone.of).analysis.payloads)
    return min(compiling, len(record.payloads))


def _copy_compiles_after_fixes(payload: Payload) -> bool:
    """Whether a copy of the payload would compile after fixes.

    One in a log, a stream or markup cannot be fixed in place.
    """
    request, excerpt = payload.request, payload.request.document.excerpt
    was_read_as_mended = not request.document.is_valid and not parse_json(excerpt.text).problems
    text = excerpt.parent.text if was_read_as_mended and excerpt.parent else excerpt.text
    tool = None if request.path else request.tool  # With a path, the text is a whole call and names its tool.
    copy = analyse(text, request.settings, JSON, tool, formulas=request.formulas, is_declared_ours=request.is_call)
    return any(fixed.compiles for fixed in fix_all(copy, copy.of).analysis.payloads)


def _shares(tally: Tally) -> dict[str, float | None]:
    def share(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    return {
        "share": share(tally.compiling, tally.payloads),
        "cleanShare": share(tally.clean, tally.payloads),
        "compilingAfterFixesShare": share(tally.compiling_after_fixes, tally.payloads),
        "cutOffShare": share(tally.cut_off, tally.payloads),
        "withoutCardShare": share(tally.without_card, tally.records),
        "failedShare": share(tally.failed, tally.records),
        "withGoodCardShare": share(tally.with_good_card, tally.records),
    }


def statistics_json(total: Tally, groups: Groups) -> dict[str, Any]:
    if not groups.by:
        return _tally_json(total)
    listed = [{"value": json.loads(key)} | _tally_json(tally) for key, tally in groups.tallies.items()]
    return _tally_json(total) | {"by": groups.by, "groups": listed}


def _tally_json(tally: Tally) -> dict[str, Any]:
    def rows(ranking: Ranking, *keys: str) -> list[dict[str, Any]]:
        return [
            {key: getattr(kind, key) for key in keys}
            | {"count": ranking.findings[kind], "payloads": ranking.payloads[kind]}
            for kind in ranking.ranked()
        ]

    return {
        "records": tally.records,
        "withGoodCard": tally.with_good_card,
        "withoutCard": tally.without_card,
        "failed": tally.failed,
        "payloads": tally.payloads,
        "compiling": tally.compiling,
        "clean": tally.clean,
        "compilingAfterFixes": tally.compiling_after_fixes,
        "cutOff": tally.cut_off,
        **_shares(tally),
        "rules": rows(tally.rules, "code", "severity"),
        "fields": rows(tally.fields, "code", "severity", "field"),
    }


def statistics_text(total: Tally, groups: Groups) -> str:
    sections = [_rules_table(total.rules), _fields_table(total.fields), *_comparison(total, groups), _closing(total)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _rules_table(rules: Ranking) -> list[str]:
    rows = [(rules.findings[kind], rules.payloads[kind], kind.severity, kind.code) for kind in rules.ranked()]
    return _table(("findings", "payloads", "severity", "rule"), rows, numbers=range(2))


def _fields_table(fields: Ranking) -> list[str]:
    ranked = [kind for kind in fields.ranked() if kind.field]
    rows = [(fields.findings[kind], fields.payloads[kind], kind.code, kind.field) for kind in ranked[:_FIELDS_SHOWN]]
    lines = _table(("findings", "payloads", "rule", "field"), rows, numbers=range(2))
    if len(ranked) > len(rows):
        lines.append(f"and {len(ranked) - len(rows):,} more, which --format json lists")
    return lines


def _comparison(total: Tally, groups: Groups) -> list[list[str]]:
    """The shares of each group and, if there are few, the share of its payloads that has each finding."""
    names, tallies = list(map(_label, groups.tallies)), list(groups.tallies.values())
    shares = ("compile", "clean", "after fixes", "cut off", "no card", "failed", "good card")
    header = (groups.by or "", "records", "payloads", *shares)
    rows = [
        (name, tally.records, tally.payloads, *map(_percent, _shares(tally).values()))
        for name, tally in zip(names, tallies, strict=True)
    ]
    sections = [_table(header, rows, numbers=range(1, len(header)))]
    if 1 < len(tallies) <= _GROUPS_SIDE_BY_SIDE:
        rows = [
            (kind.code, kind.field, *(_percent(t.fields.payloads[kind] / (t.payloads or 1)) for t in tallies))
            for kind in total.fields.ranked()[:_FIELDS_SHOWN]
        ]
        sections.insert(0, _table(("rule", "field", *names), rows, numbers=range(2, 2 + len(names))))
    return sections


def _label(key: str) -> str:
    value = json.loads(key)
    text = "(none)" if value is None else value if isinstance(value, str) else key
    # Prompts and paths may differ at either end, so the middle is cut out.
    return shorten(text if len(text) <= 40 else f"{text[:15]}…{text[-24:]}")


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _closing(tally: Tally) -> list[str]:
    lines = [
        _share_line(tally.with_good_card, tally.records, "record", "ends with a good card", "end with a good card"),
        _share_line(tally.without_card, tally.records, "record", "holds no card", "hold no card"),
    ]
    if tally.failed:
        lines.append(_share_line(tally.failed, tally.records, "record", "failed at the API", "failed at the API"))
    if payloads := tally.payloads:
        after_fixes = "would compile after safe fixes"
        lines += [
            _share_line(tally.cut_off, payloads, "payload", "was cut off", "were cut off"),
            _share_line(tally.clean, payloads, "payload", "is clean", "are clean"),
            _share_line(tally.compiling_after_fixes, payloads, "payload", after_fixes, after_fixes),
        ]
    last = _share_line(tally.compiling, payloads, "payload", "compiles", "compile")
    return [*lines, last] if tally.records else [last]


def _share_line(part: int, whole: int, noun: str, singular: str, plural: str) -> str:
    share = f" ({part / whole:.1%})" if whole else ""
    return f"{part:,} of {count(whole, f'{noun} {singular}', f'{noun}s {plural}')}{share}"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]], numbers: range) -> list[str]:
    """Lays out a table, with the columns in `numbers` aligned to the right."""
    from wcwidth import wcswidth

    cells = [list(map(str, row)) for row in (header, *rows)] if rows else []
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, text: str) -> str:
        blanks = " " * (widths[column] - wcswidth(text))
        return blanks + text if column in numbers else text + blanks

    return ["  ".join(padded(column, text) for column, text in enumerate(row)).rstrip() for row in cells]
