"""Reading what members type: stars, times and wishes."""
