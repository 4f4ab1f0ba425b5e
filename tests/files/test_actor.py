"""Files actors on a node of their own, with their clocks sped up."""

import asyncio
import threading

import pytest

from actors.disk import Disk
from actors.files import actor
from actors.files.messages import FILES, BeginSave, DescribeFile, FinishUpload, ListFolder, Place, files_address
from bus.messages import Refusal
from bus.node import Node
from tests.support.waiting import until


def run(notes, scenario):
    async def main():
        node = Node("here")
        node.supervisor.start_on_demand(
            FILES, lambda cell: actor.FilesActor.start(cell, notes, Disk(notes.with_name("ballast"), 0))
        )

        def ask(session, message):
            return node.ask(node.address("test"), files_address("here", session), message)

        try:
            await asyncio.to_thread(scenario, node, ask)
        finally:
            await node.close()

    asyncio.run(main())


def test_a_hung_disk_holds_up_one_session_only(tmp_path, monkeypatch):
    disk_is_back = threading.Event()
    monkeypatch.setattr(actor, "list_folder", lambda *_: disk_is_back.wait())
    place = Place(str(tmp_path), "")

    def scenario(node, ask):
        hung = ask("one", ListFolder(place, None, 1))
        assert ask("two", DescribeFile(place)).result().kind == "folder"
        assert not hung.done()
        disk_is_back.set()

    run(tmp_path / "notes", scenario)


def test_an_upload_whose_sender_vanished_is_dropped_and_the_actor_retires(tmp_path, monkeypatch):
    monkeypatch.setattr(actor, "IDLE_SECONDS", 0.01)
    monkeypatch.setattr(actor, "LEASE_SECONDS", 0.01)

    def scenario(node, ask):
        ask("one", BeginSave("lost", Place(str(tmp_path), "file"), None, False)).result()
        until(lambda: files_address("here", "one") not in node.supervisor.cells)
        assert set(tmp_path.rglob("*")) == {tmp_path / "notes", tmp_path / "ballast"}
        with pytest.raises(Refusal, match="Send it again"):
            ask("one", FinishUpload("lost")).result()

    run(tmp_path / "notes", scenario)
