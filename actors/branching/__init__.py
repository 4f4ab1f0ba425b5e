"""Rewinding, redoing and forking a session."""
