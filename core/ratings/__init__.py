"""FriendSVD, and the forecast of stars that is built on it."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.ratings.friend_svd import FriendSVD

__all__ = ["FriendSVD"]


def __getattr__(name: str) -> Any:
    """Load Surprise only for those who ask, since the bot starts without it."""
    if name != "FriendSVD":
        raise AttributeError(name)
    from core.ratings.friend_svd import FriendSVD

    return FriendSVD
