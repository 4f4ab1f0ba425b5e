"""What a conversation looks like, whichever agent holds it."""
