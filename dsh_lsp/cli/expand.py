"""`dsh-lsp expand`: exports a card with formulas as a plain card that shows the same, or refuses."""

from argparse import Namespace
from dataclasses import replace

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.inputs import Inputs
from dsh_lsp.cli.products import Product, make
from dsh_lsp.cli.terminal import tell
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.workspace.outputs import store_plain_card
from dsh_lsp.workspace.programs import plain_card_text, spec_path


def run(options: Namespace) -> int:
    inputs = Inputs(options)
    found = inputs.all()
    # A named file may have formulas whatever its name. In folders, only *.dshx.json files are taken.
    wanted = (source for source in found if source.is_named or (source.formulas and source.form.is_one_json))
    sources = [replace(source, formulas=True) for source in wanted]
    to_files = options.write or options.check
    if found and not sources:
        raise DshError("no files found: only *.dshx.json files are expanded")
    if not to_files and len(sources) > 1:
        raise DshError(f"{count(len(sources), 'file')} found: add --write or --check, or name one file")
    card = Product(
        "plain card",
        value=(lambda payload: payload.plain) if to_files else _card_to_print,
        laid_out=plain_card_text,
        place=lambda source, path: (spec_path(path), source.boundary),
        store=store_plain_card,
        prepared=Payload.expanded,
    )
    return make(card, options, inputs, sources, to_files=to_files)


def _card_to_print(payload: Payload) -> object:
    if payload.request.is_shared_file and payload.compiles:
        tell("A file of shared names is no card: the cards that use it take them in when they are expanded.")
    return payload.plain
