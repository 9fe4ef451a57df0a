"""The host's rules: a parsed payload to its errors, or to its program."""
