"""Actors and the messages between them. Knows nothing of agents."""
