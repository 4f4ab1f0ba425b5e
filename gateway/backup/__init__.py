"""Archives of a home, and homes from archives."""
