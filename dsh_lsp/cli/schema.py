"""`dsh-lsp schema`."""

import json
from argparse import Namespace

from dsh_lsp.analysis.tools import TOOLS
from dsh_lsp.catalog.schema import HOST, json_schema
from dsh_lsp.cli.terminal import FINE
from dsh_lsp.formulas.schema import FORMULAS


def run(options: Namespace) -> int:
    print(json.dumps(json_schema(TOOLS, options.tool, FORMULAS if options.formulas else HOST), indent=2))
    return FINE
