"""The limits that the person has set for single sessions."""

import logging
from pathlib import Path

from actors import storage
from actors.guard.settings import GuardSettings, Limits, session_limits
from actors.guard.shapes import SessionLimits
from bus.messages import Refusal

log = logging.getLogger(__name__)
NONE = Limits()


class Overrides:
    def __init__(self, path: Path, settings: GuardSettings) -> None:
        self._path = path
        self._settings = settings
        self._defaults = session_limits(settings, NONE)
        self._chosen: dict[str, Limits] = {}
        try:
            self._chosen = storage.load(path, dict[str, Limits]) or {}
        except OSError as error:
            log.error("Every session gets the host's limits. %s", error)

    def limits_of(self, session: str) -> Limits:
        return session_limits(self._settings, self._chosen[session]) if session in self._chosen else self._defaults

    def describe(self, session: str) -> SessionLimits:
        return SessionLimits(self._defaults, self._chosen.get(session, NONE), self.limits_of(session))

    def choose(self, session: str, overrides: Limits) -> None:
        chosen = {each: limits for each, limits in {**self._chosen, session: overrides}.items() if limits != NONE}
        try:
            self._path.parent.mkdir(exist_ok=True)
            storage.save(self._path, chosen)
        except OSError as error:
            raise Refusal("unavailable", f"The limits could not be saved: {error.strerror}.") from None
        self._chosen = chosen
