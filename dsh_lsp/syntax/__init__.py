"""Text to trees with offsets. Parsing never fails: any text gives a tree and problems."""
