"""Keeps something up to date with all conversations, in a process of low priority that exists only while it works."""
