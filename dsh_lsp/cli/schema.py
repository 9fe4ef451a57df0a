"""`dsh-lsp schema`."""

import json
from argparse import Namespace

from dsh_lsp.analysis.tools import TOOLS
from dsh_lsp.catalog.schema import json_schema
from dsh_lsp.cli.terminal import FINE
from dsh_lsp.export.schema import with_formulas


def run(options: Namespace) -> int:
    schema = json_schema(TOOLS, options.tool)
    print(json.dumps(with_formulas(schema) if options.formulas else schema, indent=2))
    return FINE
