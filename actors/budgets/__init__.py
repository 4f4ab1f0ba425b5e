"""Budgets: the hub keeps them, and every host holds its own sessions to them."""
