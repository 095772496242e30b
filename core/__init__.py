"""Everything Dinecast knows and decides. Nothing here imports discord or `bot`."""
