"""`check --accept-warnings`, and reporting the entries of `dsh-lsp-accepted.json` whose card is gone."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dsh_lsp.analysis.silencing import STALE_ACCEPTANCE, acceptance_of
from dsh_lsp.cli.crashes import crash_as_failure
from dsh_lsp.cli.inputs import InputFile, Inputs
from dsh_lsp.cli.terminal import tell
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import AcceptedWarning
from dsh_lsp.model.wording import code, count
from dsh_lsp.workspace.accepted import AcceptedFile, accepted_file_for, joined_reasons


def accept_warnings(inputs: Inputs) -> None:
    """Replaces each checked file's entries by its present warnings. Other files keep their entries."""
    files: dict[Path, AcceptedFile] = {}
    changes: dict[Path, dict[str, list[AcceptedWarning]]] = defaultdict(dict)
    for source in inputs.all():
        if source.path is None:
            raise DshError("--accept-warnings needs files, not standard input")
        accepted = accepted_file_for(source.path, source.project.accepted, [source.project.root, Path.cwd()])
        files[accepted.path] = accepted
        if (entries := _present_entries(source)) is not None:
            changes[accepted.path][accepted.key_of(source.path)] = entries
    for path, accepted in files.items():
        changed = changes[path]
        changed.update({key: [] for key in _missing(accepted)})
        accepted.update(changed)
        old = Counter((key, entry) for key in changed for entry in accepted.entries.get(key, ()))
        new = Counter((key, entry) for key, entries in changed.items() for entry in entries)
        added, stale = (new - old).total(), (old - new).total()
        if added or stale:
            dropped = f", and dropped {count(stale, 'stale entry', 'stale entries')}" if stale else ""
            tell(f"Accepted {count(added, 'warning')} in {os.path.relpath(path)}{dropped}.")


def _present_entries(source: InputFile) -> list[AcceptedWarning] | None:
    """Returns None for a log, whose warnings cannot be accepted, and for a failure, which the check will report."""
    try:
        with crash_as_failure(source.name):
            analysis = source.analyse(source.read())
    except DshError:
        return None
    if not analysis.form.is_rewritable:
        return None
    present: Counter[AcceptedWarning] = Counter()
    for payload in analysis.payloads:
        failing = (finding for finding in payload.findings if finding.severity != "hint")
        entries = filter(None, (acceptance_of(finding, payload, analysis.form) for finding in failing))
        present |= Counter([*payload.accepted, *entries])
    old = source.settings.accepted
    if not all(payload.compiles for payload in analysis.payloads):  # An error may hide warnings, so all entries stay.
        present |= Counter(old)
    return [entry for warning, times in present.items() for entry in _with_reasons(warning, times, old)]


def _with_reasons(warning: AcceptedWarning, times: int, old: Sequence[AcceptedWarning]) -> list[AcceptedWarning]:
    """An entry for each time that the warning occurs. Together they keep every reason that was given for it."""
    reasons = [entry.reason for entry in old if entry == warning and entry.reason]
    reasons += [""] * (times - len(reasons))
    reasons[times - 1 :] = [joined_reasons(reasons[times - 1 :])]
    return [replace(warning, reason=reason) for reason in reasons]


def _missing(accepted: AcceptedFile) -> list[str]:
    return [key for key in accepted.entries if not os.path.lexists(accepted.path.parent / key)]


def orphaned_entries(sources: list[InputFile], without_payloads: Collection[str]) -> Iterator[Diagnostic]:
    """Reports the entries for files that are gone, or that hold no payload any more."""
    served: dict[Path, list[InputFile]] = defaultdict(list)
    for source in sources:
        if source.project.accepted:
            served[source.project.accepted.path].append(source)
    for path, group in served.items():
        accepted, level = group[0].project.accepted, group[0].settings.rules.get(STALE_ACCEPTANCE.code, "warning")
        if not accepted or level == "off":
            continue
        emptied = [accepted.key_of(Path(source.name)) for source in group if source.name in without_payloads]
        lines = (accepted.text or "").splitlines()
        for key in filter(accepted.entries.get, dict.fromkeys(_missing(accepted) + emptied)):
            number, line = next(((n, line) for n, line in enumerate(lines, 1) if f'"{key}"' in line), (1, ""))
            yield Diagnostic(
                *(number, 1, number, len(line) + 1),
                file=os.path.relpath(path),
                pointer="",
                code=STALE_ACCEPTANCE.code,
                severity=level,
                message=f"{code(key)} has accepted warnings, but {'no payload' if key in emptied else 'is gone'}",
                help="remove them, as `check --accept-warnings` does",
                context=("", line[:200], ""),
            )
