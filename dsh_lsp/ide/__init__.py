"""Editor features, a file for each. They speak offsets in the file and plain data, and work on half-typed text."""
