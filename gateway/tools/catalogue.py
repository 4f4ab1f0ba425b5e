"""Importing this module registers every tool, and every source of a session's scope."""

import gateway.tools.help  # noqa: F401
