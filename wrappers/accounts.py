"""What a harness must say for its agent to run under one of several accounts."""

DEFAULT_ACCOUNT = "default"
"""The agent's own login, or whatever else it finds by itself."""


def owning_host(account: str, host: str) -> str | None:
    """Accounts of one name and harness share a quota on all hosts, except that each host's default is its own."""
    return host if account == DEFAULT_ACCOUNT else None
