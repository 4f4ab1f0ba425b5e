"""The agents' own conversations: found, listed and read where they are stored."""
