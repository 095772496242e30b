"""Places: what is known of them, and finding them by name, hours, distance and limits."""
