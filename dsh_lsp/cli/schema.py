"""`dsh-lsp schema`."""

import json
from argparse import Namespace

from dsh_lsp.catalog.schema import json_schema
from dsh_lsp.cli.terminal import FINE


def run(options: Namespace) -> int:
    print(json.dumps(json_schema(options.tool), indent=2))
    return FINE
