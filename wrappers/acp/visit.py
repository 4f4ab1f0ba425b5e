"""Starts an ACP agent for a few calls that change nothing, and ends it again."""

import os
import selectors
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from wrappers.acp.content import string, text_of
from wrappers.acp.state import AcpState
from wrappers.acp.wrapper import GREETING, AcpWrapper
from wrappers.effects import WriteLine
from wrappers.harness import Harness, Start
from wrappers.jsonrpc import RequestId
from wrappers.process.agent import RUN_VARIABLE
from wrappers.process.tree import end_tree
from wrappers.timeline.items import User
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

PATIENCE = 20.0
MAX_BYTES = 32 * 1024 * 1024


class VisitFailed(OSError):
    """The agent gave no answer that can be used."""


class Listener(AcpWrapper[AcpState]):
    """Keeps the answer to each call, grants nothing, and renders a replay with the person's side of it."""

    answer: Json | VisitFailed | None = None
    _prompt: str | None = None  # the agent's id for the last

    def on_result(self, method: str, result: Any) -> None:
        self.answer = result if isinstance(result, dict) else {}

    def on_error(self, method: str, error: Json) -> None:
        self.answer = VisitFailed(f"{self.harness.name} refused {method}: {str(error.get('message'))[:500]}")

    def on_request(self, request_id: RequestId, method: str, params: Json) -> None:
        self.reply_unsupported(request_id)

    def on_update(self, params: Json) -> None:
        if params["sessionId"] == self.state.session:
            if params["update"]["sessionUpdate"] == "user_message_chunk":
                self._on_prompt(params["update"])
            self.timeline.begin_turn()
            super().on_update(params)
            self.timeline.images.unsaved.clear()
            self.timeline.take_operations()

    def _on_prompt(self, update: Json) -> None:
        timeline, block = self.timeline, update["content"]
        text, images = ("", (string(block["mimeType"]),)) if block["type"] == "image" else (text_of(block), ())
        last = timeline.unsaved.get(timeline.state.last_id)
        if isinstance(last, User) and update.get("messageId") == self._prompt:
            timeline.revise(replace(last, text=last.text + text, images=last.images + images))
        else:
            if timeline.state.last_id:
                timeline.end_turn("completed")
            timeline.begin_turn()
            timeline.add(User(text, f"stored-{timeline.state.last_id + 1}", images))
        self._prompt = update.get("messageId")


class Visit:
    """All its calls together have one deadline, and one limit on what the agent may say."""

    def __init__(self, harness: Harness, start: Start, agent: subprocess.Popen[bytes]) -> None:
        assert agent.stdin and agent.stdout
        self.listener = Listener(harness, start, Timeline(TimelineState()), AcpState(session=start.conversation))
        self._name, self._input, self._output = harness.name, agent.stdin.fileno(), agent.stdout.fileno()
        self._deadline, self._heard, self._unended = time.monotonic() + PATIENCE, 0, bytearray()
        os.set_blocking(self._input, False)  # one that does not read must not hold us up
        greeting = self.ask("initialize", **GREETING)
        self.offered: Json = greeting.get("agentCapabilities") or {}

    def ask(self, method: str, **params: Any) -> Json:
        listener = self.listener
        listener.call(method, params)
        while listener.answer is None:
            for effect in listener.effects:
                if isinstance(effect, WriteLine):
                    os.write(self._input, effect.line + b"\n")
            listener.effects.clear()
            listener.feed(self._hear(method))
        answer, listener.answer = listener.answer, None
        if isinstance(answer, VisitFailed):
            raise answer
        return answer

    def _hear(self, method: str) -> list[bytes]:
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            if (left := self._deadline - time.monotonic()) <= 0 or not selector.select(left):
                raise VisitFailed(f"{self._name} did not answer {method} within {PATIENCE:g} seconds.")
        if not (data := os.read(self._output, 1024 * 1024)):
            raise VisitFailed(f"{self._name} ended without answering {method}.")
        self._heard += len(data)
        if self._heard > MAX_BYTES:
            raise VisitFailed(f"{self._name} answered {method} with over {MAX_BYTES >> 20} MiB.")
        self._unended += data
        if b"\n" not in data:
            return []
        *lines, self._unended = self._unended.split(b"\n")
        return list(map(bytes, lines))


@contextmanager
def visit(harness: Harness, environment: Mapping[str, str], conversation: str | None = None) -> Iterator[Visit]:
    """The agent starts in an empty folder, so that it takes up no project's configuration unasked."""
    with tempfile.TemporaryDirectory(prefix="outrider-visit-", ignore_cleanup_errors=True) as folder:
        start = Start(folder, conversation=conversation, folder=folder)
        launch = harness.launch(start, environment)
        with subprocess.Popen(
            [harness.locate(environment) or harness.program, *launch.arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env={**environment, **launch.environment, "PWD": folder, RUN_VARIABLE: folder},
            start_new_session=True,
        ) as agent:
            try:
                yield Visit(harness, start, agent)
            finally:
                end_tree(agent.pid, folder)
