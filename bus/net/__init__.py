"""Links between nodes: TCP with CURVE, from each host to the hub."""
