"""The plugin for DSH. `module/` runs inside DSH and its web UI, and has Python (`requests.py`) compile each card."""

BUNDLE_NAME = "dsh-lsp-cards"
