"""Editor features, a file for each. They take file offsets, return plain data, and work on half-typed text."""
