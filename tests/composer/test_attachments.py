import base64
import os
import random
from pathlib import Path

import pytest

from actors.attachments.handover import MAX_IMAGE, for_agent
from actors.attachments.store import AttachmentStore
from gateway.version import MAX_ATTACHMENT
from tests.support.waiting import until
from wrappers.conformance.turns import PIXEL, PNG
from wrappers.prompt import Prompt


def upload(host, name, content, /, **query):
    return host.api.post("/attachments", params={"name": name, **query}, content=content).json()


READING = {
    "claude": '[[tool Read {"file_path": "PATH"}]]',
    "codex": "[[run cat 'PATH']]",
    "opencode": '[[tool read {"filePath": "PATH"}]]',
    "gemini": "[[run cat 'PATH']]",  # its own reader does not leave the project
}


@pytest.mark.parametrize("harness", READING)
def test_a_real_agent_reads_the_file_and_sees_the_image(host, model, harness):
    note, image = upload(host, "my notes.txt", b"the-secret-word"), upload(host, "dot", base64.b64decode(PNG))
    prompt = {"text": READING[harness].replace("PATH", note["path"]), "attachments": [note, image]}
    session = host.run(harness, prompt=prompt)
    if host.wait(session) == "requires_action":
        host.post(f"/sessions/{session}/answer", decision="once")
    assert host.wait(session) == "idle", host.items(session)[-2:]
    assert model.saw(f"Attached file: {note['path']}", PNG, "the-secret-word"), host.texts(session)
    [item] = host.items(session, "user")
    assert (item["text"], item["attachments"]) == (prompt["text"], [note, image])


def test_files_reach_a_remote_host_and_outlast_it(fleet, tmp_path):
    hub, far = fleet.hub, fleet.add("far", labels=["there"])
    large, small = tmp_path / "large.bin", tmp_path / "small.txt"
    large.write_bytes(random.Random(1).randbytes(MAX_ATTACHMENT))
    small.write_text("small")
    session = fleet.run(far, "[[ask Which?]]", harness="demo")
    assert hub.wait(session) == "requires_action"
    hub.cli("send", session, "", "--file", large)
    assert [each["preview"] for each in hub.summary(session)["queue"]] == ["large.bin"]
    unsent = upload(hub, "unsent", b"x", host="far")
    recent = upload(hub, "recent", b"x", host="far")

    for mark in (far.home / "attachments" / ".unsent").iterdir():
        if mark.name != recent["id"]:
            os.utime(mark, (0, 0))
    far.restart()
    until(lambda: not Path(unsent["path"]).exists())
    until(lambda: hub.api.post(f"/sessions/{session}/stop").is_success)
    hub.wait(session)
    item = hub.items(session, "user")[-1]
    [kept] = item["attachments"]
    assert (item["delivery"], Path(kept["path"]).is_relative_to(far.home)) == ("not_sent", True)
    assert hub.api.get(f"/sessions/{session}/attachments/{kept['id']}").content == large.read_bytes()
    assert hub.api.get(f"/attachments/{recent['id']}?host=far").content == b"x"
    refused = hub.api.post(f"/sessions/{session}/prompts", json={"text": "", "attachments": [unsent]})
    assert refused.json()["code"] == "not_found"

    # Here the file is uploaded before that host is chosen.
    second = hub.cli("run", "demo", "look", "--label", "there", "--file", small, "--detach").stdout.strip()
    hub.wait(second)
    [copied] = hub.items(second, "user")[0]["attachments"]
    assert (copied["host"], Path(copied["path"]).read_text()) == ("far", "small")
    assert "look [small.txt]" in hub.cli("log", second).stdout
    assert "takes no attachments" in hub.cli("run", "shell", "ls", "--file", small, "--detach", status=1).stderr

    with large.open("ab") as file:
        file.write(b"!")
    assert "larger than the limit of 50 MiB" in hub.cli("send", session, "x", "--file", large, status=1).stderr
    assert upload(hub, "unannounced", iter([large.read_bytes()]))["code"] == "too_large"


def stored(store, attachment, name, content):
    store.reserve(attachment, name).write_bytes(content)
    return store.describe(attachment, "host")


def test_an_image_that_does_not_suit_goes_as_a_file(tmp_path):
    store = AttachmentStore(tmp_path)
    small = stored(store, "small", "a.png", PIXEL.data)
    large = stored(store, "large", "b.png", PIXEL.data + bytes(MAX_IMAGE))
    false = stored(store, "false", "c.png", b"only named so")
    prompt = Prompt("id", "Look", attachments=(small, large, false))
    paths = f"Attached file: {large.path}\nAttached file: {false.path}"
    assert for_agent(prompt, takes_images=True) == Prompt("id", f"Look\n\n{paths}", (PIXEL,))
    assert for_agent(prompt, takes_images=False) == Prompt("id", f"Look\n\nAttached file: {small.path}\n{paths}")


@pytest.mark.parametrize("name", ["../../up", "..", ".", "two\nlines", ".outrider-x.part", "長" * 300 + ".txt", ".env"])
def test_any_name_becomes_one_file_in_its_own_folder(tmp_path, name):
    path = Path(stored(AttachmentStore(tmp_path), "id", name, b"x").path)
    assert (path.resolve().parent, path.read_bytes(), path.name.isprintable()) == (tmp_path / "id", b"x", True)
