"""How things look in Discord. All escaping and all size limits are here."""
