"""Links between sessions, and the messages that their agents send each other."""
