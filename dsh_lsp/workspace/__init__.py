"""The first layer with I/O: settings, finding and reading files, and atomic writes."""
