"""A session's living agent: its process and its wrapper, joined by the spool and by effects."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import msgspec
from msgspec.structs import replace

from actors.clock import now
from actors.machine import Machine
from actors.session.record import Run
from bus.actor import Actor
from wrappers.agent_json import read_json
from wrappers.effects import GiveUp, HttpCall, HttpListen, WriteLine
from wrappers.harness import Harness, HttpSide, Launch
from wrappers.process.agent import AgentProcess
from wrappers.process.courier import TornLine
from wrappers.process.spool import MAX_LINE
from wrappers.timeline.images import from_file
from wrappers.timeline.items import Tool
from wrappers.timeline.timeline import REDACTED, Timeline
from wrappers.wrapper import Wrapper

if TYPE_CHECKING:
    from actors.session.plugin_link import PluginLink
    from wrappers.process.http_side import HttpClient

LAUNCH_FILE = "launch.json"
MIN_CONCEALED = 8
"""Characters. A shorter answer could occur by chance in a record's ids and numbers, which redaction would break."""


class Owner(Protocol):
    """The session's driver. Any thread may call these."""

    def output_grew(self) -> None:
        """Only this one is for the loop alone."""

    def output_waits(self) -> None: ...

    def input_came(self, apply: Callable[[], None], save: bool) -> None:
        """Run ``apply`` in the session, which then settles."""


class UnreadableState(Exception):
    """The wrapper's saved state is of another version."""


def read_launch(run: Path) -> Launch | None:
    with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return msgspec.json.decode((run / LAUNCH_FILE).read_bytes(), type=Launch)
    return None


def _rebuild_wrapper(harness: Harness, run: Run, timeline: Timeline) -> Wrapper[Any]:
    kind = harness.wrapper_class()
    if kind.state_version == run.wrapper_version:
        with suppress(msgspec.ValidationError):
            return kind(harness, run.start, timeline, msgspec.json.decode(run.wrapper_state, type=kind.state_type))
    raise UnreadableState


class Agent:
    def __init__(
        self,
        owner: Owner,
        actor: Actor,
        machine: Machine,
        harness: Harness,
        run: Run,
        process: AgentProcess,
        timeline: Timeline,
    ) -> None:
        self.run = run
        self.process = process
        self.gone = False
        """The process has ended; its last output may still be unread."""
        self.saved_offset = run.offset
        self._owner = owner
        self._machine = machine
        self._launch = self._plan_launch(harness)
        self._redact_secrets(timeline)
        timeline.requested_model = timeline.state.settings.chosen.get("model", run.start.model)
        self.wrapper = _rebuild_wrapper(harness, run, timeline)
        self.wrapper.channel = self._launch.channel
        self._link = self._link_plugin(actor) if harness.plugin else None
        self._watch: int | None = None
        self._courier_out = False
        self._lines_delivered = 0
        self._http: HttpClient | None = None
        self._listening = False
        self._calls_made = 0
        self._calls_inherited = run.last_call

    @property
    def is_ending(self) -> bool:
        return self.gone or self.run.ending is not None

    @property
    def is_over(self) -> bool:
        """The last words of an agent that ended by itself wait for a stalled wrapper."""
        return self.run.ending is not None or (self.gone and not self.wrapper.is_stalled)

    @property
    def takes_prompts(self) -> bool:
        return not (self.is_ending or self.wrapper.is_stalled)

    @property
    def is_behind(self) -> bool:
        """Whether there is more output to be read at once."""
        return self.process.spool.behind and not self.wrapper.is_stalled

    def _link_plugin(self, actor: Actor) -> "PluginLink | None":
        from actors.session.plugin_link import PluginLink
        from wrappers.plugin.wrapper import PluginWrapper

        return PluginLink(actor, self._owner, self.wrapper) if isinstance(self.wrapper, PluginWrapper) else None

    def _plan_launch(self, harness: Harness) -> Launch:
        """The plan holds secrets, so it stays in the run's private folder and out of the journal."""
        path = self.process.folder / LAUNCH_FILE
        if self.process.was_started():
            return read_launch(self.process.folder) or Launch()  # lost to a power cut, as was the agent
        launch = harness.launch(self.run.start, self._machine.environment)
        chosen = (word for each in harness.launch_options for word in each.arguments(self.run.options.get(each.id)))
        launch = msgspec.structs.replace(launch, arguments=(*chosen, *launch.arguments))
        path.touch(0o600)
        path.write_bytes(msgspec.json.encode(launch))
        return launch

    def conceal(self, answers: list[str]) -> None:
        """Redact secret answers from the rest of the run's output, since a model may repeat what it is told."""
        if added := [answer for answer in answers if len(answer) >= MIN_CONCEALED]:
            self.run.knows_secret = True
            self._launch = replace(self._launch, secrets=(*self._launch.secrets, *added))
            staged = self.process.folder / f"{LAUNCH_FILE}.new"
            staged.touch(0o600)
            staged.write_bytes(msgspec.json.encode(self._launch))
            staged.replace(self.process.folder / LAUNCH_FILE)
            self._redact_secrets(self.wrapper.timeline)

    def _redact_secrets(self, timeline: Timeline) -> None:
        timeline.secrets = self._launch.secrets
        self._secrets = [msgspec.json.encode(secret)[1:-1] for secret in timeline.secrets]  # as records spell them

    # Output

    def read(self) -> None:
        """Reduce the next part of the spool, and do the chores that come of it."""
        self.reduce()
        self._read_image_files()
        spool = self.process.spool
        if spool.needs_space:
            spool.hold_space()
        if spool.starved:
            self.run.ending = self.run.ending or "disk_full"
            self.wrapper.timeline.changed = True

    def reduce(self) -> None:
        """Unless ``may_block``, this waits for nothing."""
        if self.wrapper.is_stalled:
            return
        spool = self.process.spool
        if lines := spool.read():
            self.wrapper.timeline.now = now()  # a turn's sum must end no earlier than the requests that it stands for
            self.wrapper.feed(self.redact(lines).split(b"\n"))
        self.run.offset = spool.offset
        if spool.dropped:
            spool.dropped = 0
            self.wrapper.note_too_long(MAX_LINE)

    @property
    def may_block(self) -> bool:
        return self._link is not None

    @property
    def has_chores(self) -> bool:
        return self.is_behind or self.process.spool.needs_space or bool(self.wrapper.timeline.images.files)

    def _read_image_files(self) -> None:
        timeline = self.wrapper.timeline
        while timeline.images.files:
            item_id, path = timeline.images.files.pop()
            if isinstance(tool := timeline.unsaved.get(item_id), Tool):
                timeline.revise(timeline.images.attach(tool, from_file(os.path.join(self.run.start.cwd, path))))

    def redact(self, output: bytes) -> bytes:
        for secret in self._secrets:
            output = output.replace(secret, REDACTED.encode())
        return output

    # Effects

    def stage_effects(self) -> bool:
        """Note the wrapper's effects in the run, to be saved with it. Return whether there were any."""
        run, effects = self.run, self.wrapper.effects
        self.wrapper.effects = []
        for effect in effects:
            match effect:
                case WriteLine():
                    run.lines += 1
                    self.process.courier.stage(run.lines, effect.line)
                case HttpCall():
                    run.last_call += 1
                    run.calls[run.last_call] = effect
                case HttpListen():
                    run.listen = effect
                case GiveUp():
                    run.ending = run.ending or "gave_up"
        if run.held and (effects or not self.wrapper.is_stalled):
            run.handed[run.lines], run.held = run.held, None
        return bool(effects)

    def freeze(self) -> None:
        """Make the run ready to be saved."""
        self.saved_offset = self.run.offset
        self.run.wrapper_state = msgspec.Raw(msgspec.json.encode(self.wrapper.state))

    def perform(self, *, hold_input: bool) -> None:
        """Do whatever the saved run says is still to do. This is also all that recovery needs."""
        if self._watch is None:
            self._attach()
        if self._link:
            self._link.keep_trying()
        if self.is_ending or hold_input:
            return
        if self._lines_delivered < self.run.lines and not self._courier_out:
            self._dispatch_lines()
        if self.run.listen and not self._listening:
            self._listening = True
            self._client().listen(self.run.listen, self._http_connected, self._http_event)
        for number, call in self.run.calls.items():
            if number > self._calls_made:
                self._calls_made = number
                self._make_call(number, call)

    def detach(self) -> None:
        if self._watch is not None:
            self._machine.watcher.unwatch(self._watch)
        if self._http:
            self._http.close()
        if self._link:
            self._link.close()
        self.process.detach()

    def _attach(self) -> None:
        process, start = self.process, self.run.start
        self._watch = self._machine.watcher.watch(process.spool.path, self._owner.output_grew)
        if not process.was_started() and not self.run.offset and not self.run.ending:
            program = self.wrapper.harness.locate(self._machine.environment) or self.wrapper.harness.program
            withheld = self._launch.withheld
            inherited = {name: value for name, value in self._machine.environment.items() if name not in withheld}
            environment = inherited | self._launch.environment
            prepare = self.run.preparation.launcher() if self.run.preparation else []
            try:
                process.start([*prepare, program, *self._launch.arguments], start.cwd, environment)
            except OSError as error:
                process.record_failure_to_start(os.fsencode(str(error)))
        process.when_ended(lambda: self._owner.input_came(self._mark_gone, save=False))
        self._owner.output_waits()

    def _mark_gone(self) -> None:
        self.gone = True

    def _dispatch_lines(self) -> None:
        def returned() -> None:
            self._courier_out = False

        courier = self.process.courier
        try:
            self._courier_out = courier.dispatch(self.run.lines, lambda: self._owner.input_came(returned, save=False))
        except TornLine:
            if self.process.is_alive():  # otherwise the line was torn by the agent's end, which is handled as that
                self.run.ending = "torn_line"
            return
        if not self._courier_out and courier.receipt(self.run.lines) == "delivered":
            self._lines_delivered = self.run.lines
            self.run.handed.clear()

    # The HTTP side

    def _client(self) -> "HttpClient":
        from wrappers.process.http_side import HttpClient

        assert self._launch.http
        self._http = self._http or HttpClient(self._launch.http)
        return self._http

    def _make_call(self, number: int, call: HttpCall) -> None:
        from wrappers.process.http_side import HttpClient

        replied, channel = partial(self._http_replied, number), self._launch.channel
        if not call.to_channel:
            self._client().call(call, replied)
        elif channel and number > self._calls_inherited:
            HttpClient(HttpSide(channel.port, f"Bearer {channel.token}")).call(call, replied)
        else:
            replied(0, b"")

    def _http_connected(self) -> None:
        self._from_http(self.wrapper.http_connected)

    def _http_event(self, event: bytes) -> None:
        self._from_http(lambda: self.wrapper.http_event(self._decode(event)))

    def _http_replied(self, number: int, status: int, body: bytes) -> None:
        self._from_http(lambda: self.wrapper.http_reply(self.run.calls.pop(number).purpose, status, self._decode(body)))

    def _from_http(self, apply: Callable[[], None]) -> None:
        def guarded() -> None:
            if not self.gone:
                self.wrapper.from_http(apply)

        self._owner.input_came(guarded, save=True)

    def _decode(self, body: bytes) -> Any:
        return read_json(self.redact(body))
