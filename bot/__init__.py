"""The ways in: Discord and the command line. Each parses, calls `core` and renders."""
