"""Search: one index on each host, of its sessions and its agents' stored conversations."""
