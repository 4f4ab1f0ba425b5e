"""The timeline vocabulary, the agent process, and one package per harness. Knows nothing of actors."""
