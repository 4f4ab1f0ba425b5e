"""The files actor: reads and writes a session's folder."""
