"""The one kind of error that is shown to people."""


class DinecastError(Exception):
    """Something a member or the operator can act on. The message is plain text that names the cause."""
