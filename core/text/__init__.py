"""What reviews and notes say: their terms, and the dishes, praise and habits found in them."""
