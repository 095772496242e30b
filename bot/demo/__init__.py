"""`dinecast demo`: the real bot with no token, in a terminal or a browser."""
