"""What an expression means: its names, its types, its value, and the functions that it can call."""
