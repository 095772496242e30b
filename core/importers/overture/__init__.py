"""Overture Maps' places: its files, its categories and its releases."""
