"""Joins the wrapper of a plugin's protocol to that plugin's server, and keeps trying while the server is away."""

from concurrent.futures import Future
from typing import Any

from actors.plugins.calls import PLUGIN, CallPlugin
from actors.session.agent import Owner
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.plugin.wrapper import NoAnswer, PluginWrapper
from wrappers.wrapper import Json

WAIT_SECONDS = 3.0
"""For so long a session sets its mail aside. Further tries are made beside its other work."""
RETRY_PATIENCE = 10.0
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
QUIET_TRIES = 2
"""A server that is back within these is not worth a notice."""


class PluginLink:
    def __init__(self, actor: Actor, owner: Owner, wrapper: PluginWrapper) -> None:
        self._actor, self._owner, self._wrapper = actor, owner, wrapper
        self._server = actor.node.address(f"{PLUGIN}/{wrapper.harness.plugin}")
        self._is_trying = self._is_closed = False
        self._failures, self._pause = 0, FIRST_PAUSE
        wrapper.call = lambda method, params: _result(self._ask(method, params))

    def keep_trying(self) -> None:
        if self._wrapper.is_stalled and not self._is_trying:
            self._is_trying = True
            self._actor.later(self._pause, self._try)

    def close(self) -> None:
        self._is_closed = True

    def _ask(self, method: str, params: Json) -> Future[Any]:
        return self._actor.node.ask(self._actor.address, self._server, CallPlugin(method, params), WAIT_SECONDS)

    def _try(self) -> None:
        def answered(done: Future[Any]) -> None:
            self._owner.input_came(lambda: self._take(done), save=False)

        if not self._is_closed:
            self._actor.ask(self._server, CallPlugin(*self._wrapper.next_call()), answered, RETRY_PATIENCE)

    def _take(self, done: Future[Any]) -> None:
        if self._is_closed:
            return
        self._is_trying = False
        try:
            self._wrapper.carry_on(_result(done))
            self._failures, self._pause = 0, FIRST_PAUSE
        except NoAnswer as error:
            self._failures, self._pause = self._failures + 1, min(2 * self._pause, LONGEST_PAUSE)
            if self._failures != QUIET_TRIES:
                return
            self._wrapper.complain(error)
        self._owner.input_came(lambda: None, save=True)  # which also reads on


def _result(asked: Future[Any]) -> object:
    try:
        return asked.result()
    except Refusal as refusal:
        raise NoAnswer(refusal.reason) from None
