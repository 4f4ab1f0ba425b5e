import time

PATIENCE = 60


def until(condition, what="", patience=PATIENCE):
    """Return the first true value of ``condition``. ``what`` may be a function, to describe the state at failure."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain: {what() if callable(what) else what}"
        time.sleep(0.02)
    return value
