"""`dsh-lsp prompt`."""

from argparse import Namespace

from dsh_lsp.cli.terminal import FINE, write_source
from dsh_lsp.plugin.prompt import instructions


def run(options: Namespace) -> int:
    write_source(instructions(formulas=options.formulas) + "\n")
    return FINE
