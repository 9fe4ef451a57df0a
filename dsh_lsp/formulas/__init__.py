"""The compiler of cards with formulas. It adds to the host's rules, and gives our own program."""
