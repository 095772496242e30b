"""What a pick says: its own card, its announcements, and a member's private ballot."""
