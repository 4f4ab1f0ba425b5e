"""A crash at any moment leaves a parent with one card, which ends as its run did."""

from types import SimpleNamespace

from actors.runs.orders import ShowRun
from actors.session.conversation import Conversation
from actors.session.delegator import show_run
from actors.session.record import Record
from tests.support.runs import held_by, reports, start
from tests.support.waiting import until
from wrappers.timeline.items import RunCard


def test_the_checkpoint_that_reading_a_card_may_cause_still_knows_the_card():
    conversation, saved = Conversation(Record("any", "/", None, None, 0, 0, "epoch"), {}.get), []

    def read(item):
        saved.append(dict(conversation.record.delegating.owed))
        return conversation.timeline.unsaved[item]

    chronicle = SimpleNamespace(conversation=conversation, item=read)
    card = {"run": "r", "title": "", "harness": "any", "host": "here", "attempt": 1}
    show_run(chronicle, ShowRun(RunCard(**card, state="running"), owed=True))
    show_run(chronicle, ShowRun(RunCard(**card, state="completed"), owed=False))
    assert saved == [{"r": 1}]
    assert (conversation.record.delegating.owed, conversation.timeline.unsaved[1].state) == ({}, "completed")


def test_the_owner_knows_the_card_before_the_parent_forgets_it(stand_in_host, tmp_path):
    host, parent = stand_in_host, stand_in_host.run("claude")
    run = start(host, reports(held_by(tmp_path / "never")), parent)
    assert until(lambda: host.get(f"/runs/{run}")["item"]) == host.items(parent, "run")[0]["id"]
