"""`python -m dsh_lsp`, for where the scripts folder is not on PATH."""

import sys

from dsh_lsp.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
