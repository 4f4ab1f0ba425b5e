"""``opencode serve``, as the keeper uses it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Raw, Struct, convert, field, json
from msgspec.structs import replace

from wrappers.effects import HttpListen
from wrappers.harness import Launch
from wrappers.opencode.launch import guarded_environment, serving
from wrappers.service import (
    Call,
    ChildConversation,
    Exchange,
    KeptConversation,
    KeptPrompt,
    KeptTerminal,
    PendingQuestion,
    Service,
    StagedRevert,
    Unservable,
)
from wrappers.timeline.items import Diff, Step

LATEST_MESSAGES = 400
PROMPT_CHARACTERS = 200
CREDENTIALS = ("apiKey", "headers", "environment", "env", "oauth")


class _Revert(Struct):
    message: str = field(name="messageID")
    diff: str = ""


class _Session(Struct):
    id: str
    title: str = ""
    revert: _Revert | None = None


class _ToolState(Struct):
    status: str
    input: Raw = Raw(b"{}")


class _Part(Struct):
    type: str
    text: str = ""
    synthetic: bool = False
    files: list[str] = []
    tool: str = ""
    state: _ToolState | None = None


class _Time(Struct):
    created: int


class _Info(Struct):
    id: str
    role: str
    time: _Time


class _Message(Struct):
    info: _Info
    parts: list[_Part]


class _Option(Struct):
    label: str


class _Question(Struct):
    question: str
    options: list[_Option] = []


class _Asked(Struct):
    questions: list[_Question] = []


class _Todo(Struct):
    content: str
    status: str


class _FileDiff(Struct):
    file: str = ""
    patch: str = ""


class _Pty(Struct):
    id: str
    title: str
    status: str


class OpenCodeService(Service):
    memory_mb = 250
    terminal_events = HttpListen("/global/event", ('"type":"pty.',))

    def launch(self, port: int, password: str, environment: Mapping[str, str]) -> Launch:
        return serving("serve", port, guarded_environment(environment) | {"OPENCODE_SERVER_PASSWORD": password})

    def read(self, conversation: str) -> Exchange[KeptConversation]:
        session = yield Call("GET", _of(conversation), _Session)
        messages = yield Call("GET", _of(conversation, f"/message?limit={LATEST_MESSAGES}"), list[_Message])
        children = yield Call("GET", _of(conversation, "/children"), list[_Session])
        todos = yield Call("GET", _of(conversation, "/todo"), list[_Todo])
        return KeptConversation(
            prompts=tuple(_prompts(messages)),
            staged=session.revert and StagedRevert(session.revert.message, split_diff(session.revert.diff)),
            children=tuple(ChildConversation(child.id, child.title) for child in children),
            todos=tuple(
                convert({"text": todo.content, "status": todo.status}, Step)
                for todo in todos
                if todo.status in ("pending", "in_progress", "completed")
            ),
            questions=tuple(_questions(messages[-1])) if messages else (),
        )

    def diffs(self, conversation: str, prompt: str) -> Exchange[list[Diff]]:
        found = yield Call("GET", _of(conversation, f"/diff?messageID={quote(prompt, safe='')}"), list[_FileDiff])
        return [Diff(each.file, _hunks(each.patch)) for each in found if each.file]

    def fork(self, conversation: str, before: str | None) -> Exchange[str]:
        fork = yield Call("POST", _of(conversation, "/fork"), _Session, {"messageID": before} if before else {})
        return str(fork.id)

    def revert(self, conversation: str, before: str) -> Exchange[None]:
        session = yield Call("POST", _of(conversation, "/revert"), _Session, {"messageID": before})
        if session.revert is None:
            raise Unservable("OpenCode staged no revert.")

    def unrevert(self, conversation: str) -> Exchange[None]:
        yield Call("POST", _of(conversation, "/unrevert"), _Session)

    def configuration(self, folder: str) -> Exchange[dict[str, Any]]:
        found = yield Call("GET", _in(folder, "/config"), dict[str, Any])
        return dict(_without_credentials(found))

    def terminals(self, folder: str) -> Exchange[list[KeptTerminal]]:
        found = yield Call("GET", _in(folder, "/pty"), list[_Pty])
        return [KeptTerminal(each.id, each.title, folder) for each in found if each.status == "running"]

    def open_terminal(self, folder: str) -> Exchange[KeptTerminal]:
        opened = yield Call("POST", _in(folder, "/pty"), _Pty, {})
        return KeptTerminal(opened.id, opened.title, folder)

    def resize_terminal(self, terminal: KeptTerminal, columns: int, rows: int) -> Exchange[None]:
        yield Call("PUT", _at(terminal), body={"size": {"rows": rows, "cols": columns}})

    def close_terminal(self, terminal: KeptTerminal) -> Exchange[None]:
        yield Call("DELETE", _at(terminal))

    def terminal_socket(self, terminal: KeptTerminal) -> str:
        return _at(terminal, "/connect")


def _of(conversation: str, rest: str = "") -> str:
    return f"/session/{quote(conversation, safe='')}{rest}"


def _in(folder: str, path: str) -> str:
    if (misread := unquote(folder)) != folder:
        raise Unservable(f"OpenCode would take this folder for {misread}.")
    return f"{path}?directory={quote(folder)}"


def _at(terminal: KeptTerminal, rest: str = "") -> str:
    return _in(terminal.folder, f"/pty/{quote(terminal.id, safe='')}{rest}")


def _prompts(messages: list[_Message]) -> list[KeptPrompt]:
    prompts: list[KeptPrompt] = []
    for index, message in enumerate(messages):
        if message.info.role != "user":
            if prompts:
                changed = (file for part in message.parts if part.type == "patch" for file in part.files)
                prompts[-1] = replace(prompts[-1], files=tuple(dict.fromkeys((*prompts[-1].files, *changed))))
        elif index or len(messages) < LATEST_MESSAGES:  # else what came before it is not known
            typed = [part.text for part in message.parts if part.type in ("text", "file") and not part.synthetic]
            if typed:  # a compaction, for one, is a message of the user's too
                text, after = (
                    " ".join(typed).strip()[:PROMPT_CHARACTERS],
                    messages[index - 1].info.id if index else None,
                )
                prompts.append(KeptPrompt(message.info.id, text, message.info.time.created, (), after))
    return prompts


def _questions(last: _Message) -> Iterator[PendingQuestion]:
    """``GET /question`` knows only the turns of the process that is asked. The store knows those of all."""
    for part in last.parts:
        if part.tool == "question" and part.state and part.state.status == "running":
            for asked in json.decode(part.state.input, type=_Asked).questions:
                yield PendingQuestion(asked.question, tuple(option.label for option in asked.options))


def split_diff(diff: str) -> tuple[Diff, ...]:
    """Take git's diff of several files apart. Renames are shown under their two names."""
    files = (each.partition("\n") for each in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:])
    return tuple(Diff(_path(names), _hunks(rest)) for names, _, rest in files)


def _path(names: str) -> str:
    middle = len(names) // 2
    old, new = names[:middle].strip('"')[2:], names[middle + 1 :].strip('"')[2:]
    return new if old == new else names


def _hunks(patch: str) -> str:
    start = re.search(r"^@@ ", patch, re.MULTILINE)
    return patch[start.start() :] if start else ""


def _without_credentials(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_credentials(each) for key, each in value.items() if key not in CREDENTIALS}
    return [_without_credentials(each) for each in value] if isinstance(value, list) else value
