"""The recipe for the tagger's weights. The bot never imports it; `data/README.md` says how to run it."""
