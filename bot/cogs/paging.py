"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.actions import Step
from bot.views.card import Button

T = TypeVar("T")


def page_of(
    items: Sequence[T], page: int, size: int, turn: Callable[[int], Step]
) -> tuple[Sequence[T], list[Button]]:
    """One page's items, and the buttons that lead from it."""
    back = [Button("Back", turn(page - 1))] if page else []
    more = [Button("More", turn(page + 1))] if len(items) > (page + 1) * size else []
    return items[page * size : (page + 1) * size], back + more
