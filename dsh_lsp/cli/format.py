"""`dsh-lsp format`."""

from argparse import Namespace

from dsh_lsp.cli.inputs import Input, Inputs
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, complain, tell, write_source
from dsh_lsp.edits.layout import format_text
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.workspace.writing import write_text


def run(options: Namespace) -> int:
    inputs = Inputs(options)
    outcomes = []
    for source in inputs.all():
        try:
            if source.form == "json":
                outcomes.append(_format(source, only_check=options.check))
            elif source.is_named:
                raise DshError(f"cannot format {source.name}: only a JSON file is laid out")
        except DshError as error:
            inputs.fail(error)
    changed, verb = outcomes.count("changed"), "would change" if options.check else "changed"
    tell(f"{count(changed, 'file')} {verb}, {outcomes.count('same')} unchanged.")
    return BAD_USAGE if inputs.failed else FAILED if "broken" in outcomes or (options.check and changed) else FINE


def _format(source: Input, *, only_check: bool) -> str:
    text = source.read()
    try:
        formatted = format_text(text)
    except DshError as error:
        complain(f"cannot format {source.name}: {error}")
        return "broken"
    if only_check:
        if formatted != text:
            tell(f"{source.name} would change")
    elif source.path is None:
        write_source(formatted)
    elif formatted != text:
        write_text(source.path, formatted, within=source.boundary, was=text)
    return "same" if formatted == text else "changed"
