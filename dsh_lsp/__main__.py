"""`python -m dsh_lsp`, for where the scripts folder is not on PATH."""

from dsh_lsp.cli.main import run_process

if __name__ == "__main__":
    run_process()
