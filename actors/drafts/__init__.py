"""Prompts that are still being written, kept by the host that serves the page."""
