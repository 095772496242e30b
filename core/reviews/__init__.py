"""Write the review that a diner would probably write, with GPT-2."""
