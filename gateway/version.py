"""The version of Outrider and of its API, and what clients must know of that API beforehand."""

VERSION = "0.2.0"
PREFIX = "/api/v1"
PLUGIN_FILES = f"{PREFIX}/plugin-files/"
MAX_BODY = 64 * 1024 * 1024
MAX_FRAME = 64 * 1024
"""Of a WebSocket frame from a client."""
LOGGED_OUT = 4401
"""The code with which a WebSocket closes when its login is revoked."""
MAX_ATTACHMENT = 50 * 1024 * 1024
