"""The accounts and pools of one host."""
