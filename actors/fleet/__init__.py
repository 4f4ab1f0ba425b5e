"""The fleet: which hosts belong to a hub, and how each keeps it informed."""
