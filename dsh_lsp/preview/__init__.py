"""The browser front end: our own interpreter of a compiled program, and the ways to serve it."""
