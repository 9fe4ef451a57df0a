"""The protocol front end. It converts positions and types; the features themselves are in `ide` and `edits`."""
