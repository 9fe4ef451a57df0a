"""`dsh-lsp server`. No other command imports the protocol libraries, which take half a second to load."""

from argparse import Namespace

from dsh_lsp.server.main import serve


def run(options: Namespace) -> int:
    return serve(options.client_process_id)
