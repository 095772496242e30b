"""The errors that are shown to people."""


class DinecastError(Exception):
    """Something a member or the operator can act on. The message is plain text that names the cause."""


class SettingsError(DinecastError):
    """Starting again will not help until the operator changes a setting."""
