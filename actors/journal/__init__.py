"""The journal actor: the one writer of a host's database."""
