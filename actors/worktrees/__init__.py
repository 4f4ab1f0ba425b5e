"""A git branch and tree of its own for a session. The session's actor does the work, so no other waits."""
