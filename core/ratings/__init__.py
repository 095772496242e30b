"""FriendSVD, and the forecast of stars that is built on it."""
