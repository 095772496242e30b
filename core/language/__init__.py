"""Reading what members type: stars, times, filters and preferences."""
