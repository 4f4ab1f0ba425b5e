"""The session actor: one conversation, its agent and its timeline."""
