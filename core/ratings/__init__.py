"""FriendSVD, and the forecast of stars that is built on it."""

from core.ratings.friend_svd import FriendSVD

__all__ = ["FriendSVD"]
