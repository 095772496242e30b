"""Fitting the models, checking them on held-out ratings, and swapping them in."""
