"""Failures that are the user's to mend, as opposed to faults of ours."""


class DshError(Exception):
    """Bad usage, bad settings, or a file that cannot be read or written. The message names the cause."""
