"""Says how long ago something was."""

import time


def ago(epoch_ms: int) -> str:
    minutes = int(time.time() - epoch_ms / 1000) // 60
    for size, unit in ((24 * 60, "d"), (60, "h")):
        if minutes >= 2 * size:
            return f"{minutes // size} {unit} ago"
    return f"{minutes} min ago" if minutes > 0 else "just now"
