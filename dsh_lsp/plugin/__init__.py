"""The plugin for DSH: `module/` runs inside DSH, and asks a Python child (`__main__`) what to do with each card."""
