"""What members do, from the store and the model together. The bot's commands call these."""
