"""Whatever an agent writes, its wrapper does not raise, and its session can be saved, loaded and listed."""

import json

import msgspec

from actors.journal.charges import as_batch, sightings
from actors.journal.messages import Payer
from actors.plugins import wire
from actors.session.frames import Operation
from actors.session.record import Record
from actors.session.summary import Session
from tests.fuzz.mutation import mutator, words_in
from tests.fuzz.player import Player
from tests.fuzz.recording import FROM_AGENT, HARNESSES
from tests.fuzz.target import Target, through_bus, through_json
from wrappers.plugin.wrapper import NoAnswer
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Request
from wrappers.timeline.quota import Reading

USAGE = {"input": 5, "output": 2}
DIFFS = [{"path": "a", "patch": "@@ -1 +1 @@\n-a\n+b"}]
PLUGIN_REPLIES = [
    [{"op": "write", "line": "hello"}, {"op": "ready"}, {"op": "facts", "conversation": "c", "context_used": 1}],
    [{"op": "begin"}, {"op": "reasoning", "text": "Hm."}, {"op": "text", "text": "Well"}],
    [{"op": "tool", "id": "t", "name": "sh", "title": "sleep 1", "category": "execute", "input": {"a": [1]}}],
    [{"op": "request", "id": "r", "title": "Run?", "diffs": DIFFS, "questions": [{"id": "q", "text": "Which?"}]}],
    [{"op": "withdraw", "id": "r"}, {"op": "tool", "id": "t", "exit_code": 0, "status": "done", "diffs": DIFFS}],
    [{"op": "notice", "text": "Note"}, {"op": "unknown", "name": "odd"}, {"op": "end", "usage": USAGE}],
    [{"op": "begin"}, {"op": "fail", "text": "No", "cause": "quota_spent", "usage": USAGE}],
]


def agent_target(name, seeds):
    tape = json.loads((seeds / name / "tape.json").read_text())
    heard = [step[-1] for step in tape if step[0] in FROM_AGENT]
    spoken = [name] if name in ("claude", "codex") else [name, "acp"]
    mutate = mutator(heard, words_in("wrappers/forms.py", *(f"wrappers/{package}/*.py" for package in spoken)))

    def check(recipe):
        player, records = Player(HARNESSES[name], "/project"), iter(mutate(recipe))
        originals = iter(mutate(b""))
        for kind, *arguments in tape:
            if kind in FROM_AGENT:
                player.play(kind, *arguments[:-1], record := next(records))
                if record is not next(originals):
                    assert_sound(player)
            else:
                player.play(kind, *arguments)
        _end(player)

    return Target(check, [b""])


def plugin_target(_):
    replies = [{"id": 1, "result": {"state": {"seen": [1]}, "ops": ops}} for ops in PLUGIN_REPLIES]
    words = words_in("wrappers/plugin/vocabulary.py", "wrappers/timeline/items.py", "wrappers/failures.py")
    mutate = mutator(replies, words)
    harness = msgspec.structs.replace(HARNESSES["demo"], wrapper="wrappers.plugin.wrapper:PluginWrapper")

    def check(recipe):
        player, lines = Player(harness, "/project"), iter(mutate(recipe))

        def call(*_):
            message = wire.read_message(next(lines, b""))
            if refusal := wire.unfit(message.result):
                raise NoAnswer(refusal.reason)
            return message.result

        player.wrapper.call = call
        for _ in replies:
            player.wrapper.state.unanswered.clear()  # or one bad reply would hide the rest
            player.play("line", b"output")
            assert_sound(player)
        _end(player)

    return Target(check, [b""])


def _end(player):
    assert_sound(player)
    player.timeline.end_turn("interrupted", final=True)
    assert not player.timeline.open_items()
    assert_sound(player)


def assert_sound(player):
    """The session goes on with a wrapper's state that has been saved and loaded, as after a restart."""
    timeline, wrapper = player.timeline, player.wrapper
    timeline.open_items()
    _deeper_in_the_stack(lambda: through_json(player.record, Record))
    _deeper_in_the_stack(lambda: through_json(timeline.take_operations(), list[Operation]))
    wrapper.state = _deeper_in_the_stack(lambda: through_json(wrapper.state, wrapper.state_type))
    summary = player.conversation.summary("session", "host", None)
    assert through_bus(summary, Session) == through_json(summary, Session) == summary
    through_bus(list(timeline.requests().values()), list[Request])
    through_bus(timeline.quota_readings, list[Reading])
    through_bus(timeline.state.settings.offers, object)
    as_batch(sightings(Payer.of(summary), through_bus(timeline.unsaved_charges, list[Charge])))
    timeline.unsaved_charges.clear()


def _deeper_in_the_stack(work, frames=100):
    """What nests so deeply that it only just loads here would not load everywhere."""
    return _deeper_in_the_stack(work, frames - 1) if frames else work()
