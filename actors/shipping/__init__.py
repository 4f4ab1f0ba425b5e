"""Commits, merges and pushes for the person, and finds those that an agent made."""
