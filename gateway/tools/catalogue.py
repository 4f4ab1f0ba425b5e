"""Importing this module registers every tool, and every source of a session's scope."""

import gateway.tools.ask
import gateway.tools.docs
import gateway.tools.help
import gateway.tools.job
import gateway.tools.message
import gateway.tools.publish
import gateway.tools.runs
import gateway.tools.status
import gateway.tools.task  # noqa: F401
