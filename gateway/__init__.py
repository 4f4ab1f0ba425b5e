"""The public API, and the assembly of a host."""
