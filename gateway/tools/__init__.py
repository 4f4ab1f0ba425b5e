"""The tools that Outrider gives to agents, and the ways by which a call comes in."""
