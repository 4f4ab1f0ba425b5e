"""Importing this module registers every tool, and every source of a session's scope."""

import gateway.tools.help
import gateway.tools.job
import gateway.tools.runs  # noqa: F401
