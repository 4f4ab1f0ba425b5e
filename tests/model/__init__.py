"""A scripted model on loopback, so that real agents run whole turns with no account."""
