"""How long work says where it is."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the step under way, in plain words, and the share of the whole job that is done (0 to 1)."""


def silent(step: str, done: float) -> None:
    """Report to nobody."""
