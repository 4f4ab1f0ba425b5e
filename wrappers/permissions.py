"""How much an agent may do unasked, on one scale for all harnesses."""

from typing import Literal, get_args

Permission = Literal["read", "ask", "edit", "sandbox", "full"]
"""Only explores; asks before commands and edits; edits unasked; acts unasked in a sandbox; acts unasked."""
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)


def least(*permissions: Permission) -> Permission:
    return min(permissions, key=PERMISSIONS.index)
