"""Completes the name of a file after ``@`` in a prompt."""
