"""Limits on sessions, their prompts and terminals."""

from unittest.mock import Mock

from actors.attachments.handover import for_agent
from actors.attachments.store import AttachmentStore
from actors.branching.rewind import Rewinder
from actors.branching.shapes import Rewinds, Undone
from actors.handoff.digest import Digest
from tests.limits.table import count, elsewhere, fits, size
from wrappers.prompt import Image, Prompt
from wrappers.terminal.scrollback import ScrollbackWriter, segments
from wrappers.timeline.items import User

PNG = b"\x89PNG\r\n\x1a\n"

elsewhere(
    "Sessions with a living agent on a host", None, "tests/fleet/test_placement.py", "test_a_full_host_refuses_until"
)
elsewhere(
    "An attachment", "gateway.version.MAX_ATTACHMENT", "tests/composer/test_attachments.py", "test_files_reach_a_remote"
)


@size("A title")
def title(rig, n):
    rig.patch(f"/sessions/{rig.chat}", title="長" * n)


@size("A model's name")
def model(rig, n):
    rig.start(model="m" * n)


@size("Settings of a new session")
def settings(rig, n):
    rig.post("/sessions", id=rig.chat, harness="claude", cwd=rig.cwd, settings={f"s{each}": "on" for each in range(n)})


@count("Prompts that wait in a session", "actors.session.conversation.MAX_QUEUE", shrunk=6)
def queue(rig, n):
    rig.post(f"/sessions/{rig.busy}/prompts", text="later")


@size("A draft")
def draft(rig, n):
    rig.patch(f"/drafts/{rig.start('demo')}", id="edit", base={}, content={"text": "長" * n})


@size("An attachment's name")
def attachment_name(rig, n):
    rig.post("/attachments", params={"name": "n" * n}, raw=b"x")


@size("Attachments of a prompt")
def attachments(rig, n):
    attachment = rig.post("/attachments", params={"name": "a"}, raw=b"x")
    rig.post(f"/sessions/{rig.busy}/prompts", text="", attachments=[attachment] * n)


def goes_as_image(rig, length, earlier=()):
    store, name = AttachmentStore(rig.folder), f"a{length}"
    store.reserve(name, "a.png").write_bytes(PNG.ljust(length))
    prompt = Prompt("id", "", earlier, (store.describe(name, "host"),))
    return len(for_agent(prompt, takes_images=True).images) > len(earlier)


fits("An attached image that goes as an image")(goes_as_image)


@fits("Images of a prompt together")
def images(rig, n):
    return goes_as_image(rig, n - 11_000_000, (Image("image/png", bytes(11_000_000)),))


@fits("A first request in a handoff's digest")
def first_request(rig, n):
    digest = Digest()
    digest.take(User("x" * n, "id"))
    return "x" * n in digest.text()


@size("A prompt for a terminal")
def terminal_prompt(rig, n):
    rig.start("shell", "#" * n)


@fits("Rewinds that can be redone")
def redos(rig, n):
    rewinds = Rewinds()
    rewinder = Rewinder(Mock(**{"conversation.record.rewinds": rewinds}), Mock())
    for number in range(n):
        rewinder._remember(Undone(number, 1, 1))
    return rewinds.undone[0].number == 0


@fits("A terminal's scrollback")
def scrollback(rig, n):
    (folder := rig.folder / str(n)).mkdir()
    writer = ScrollbackWriter(str(folder))
    for start in range(0, n, 4096):
        writer.write(b"x" * min(4096, n - start))
    return segments(folder)[0] == 0
