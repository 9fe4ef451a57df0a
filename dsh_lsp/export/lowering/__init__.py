"""Writing a formula's graph with the host's operators: exactly, as a table, or as an approximation that is checked."""
