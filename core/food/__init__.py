"""What food and kinds of place there are, and which of them each place is."""
