"""Imported data: the importers, the corpus that they write, and the generated town."""
