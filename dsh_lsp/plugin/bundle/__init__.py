"""The plugin as a DSH bundle that needs no Python. `python -m dsh_lsp.plugin.bundle` builds it, in a clone."""
