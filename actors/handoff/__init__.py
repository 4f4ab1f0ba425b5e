"""Continues a conversation on another harness or host, from a digest of its transcript."""
