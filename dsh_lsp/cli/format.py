"""`dsh-lsp format`."""

from argparse import Namespace
from collections import Counter
from enum import Enum, auto

from dsh_lsp.analysis.recognition import is_evidently_ours
from dsh_lsp.cli.crashes import crash_as_failure
from dsh_lsp.cli.inputs import InputFile, Inputs
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, complain, tell, write_source
from dsh_lsp.edits.layout import format_text
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.workspace.discovery import is_named_as_ours
from dsh_lsp.workspace.writing import write_text


class _Outcome(Enum):
    SAME = auto()
    CHANGED = auto()
    BROKEN = auto()
    NOT_OURS = auto()


def run(options: Namespace) -> int:
    inputs = Inputs(options)
    outcomes: Counter[_Outcome] = Counter()
    for source in inputs.all():
        try:
            if source.form.is_one_json:
                with crash_as_failure(source.name):
                    outcomes[_format(source, only_check=options.check)] += 1
            elif source.is_named:
                raise DshError(f"cannot format {source.name}: only a JSON file is laid out")
        except DshError as error:
            inputs.fail(error)
    changed, verb = outcomes[_Outcome.CHANGED], "would change" if options.check else "changed"
    tell(f"{count(changed, 'file')} {verb}, {outcomes[_Outcome.SAME]} unchanged.")
    if inputs.failures:
        return BAD_USAGE
    return FAILED if outcomes[_Outcome.BROKEN] or (options.check and changed) else FINE


def _format(source: InputFile, *, only_check: bool) -> _Outcome:
    text = source.read()
    is_caught_by_include = not (source.is_named or is_named_as_ours(source.name))
    if is_caught_by_include and not any(is_evidently_ours(p.request.value) for p in source.analyse(text).payloads):
        return _Outcome.NOT_OURS
    try:
        formatted = format_text(text)
    except DshError as error:
        complain(f"cannot format {source.name}: {error}")
        return _Outcome.BROKEN
    if only_check:
        if formatted != text:
            tell(f"{source.name} would change")
    elif source.path is None:
        write_source(formatted)
    elif formatted != text:
        write_text(source.path, formatted, within=source.boundary, was=text)
    return _Outcome.SAME if formatted == text else _Outcome.CHANGED
