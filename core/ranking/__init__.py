"""Which places to put in front of a diner or a group."""
