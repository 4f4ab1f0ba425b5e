"""Puts what Codex's threads do on the timeline. Sub-agents share the connection, each under its own thread id."""

import msgspec
from msgspec.structs import replace

from wrappers.codex import items
from wrappers.codex.census import QUIET_ITEMS
from wrappers.codex.charges import charge_key, plus
from wrappers.codex.requests import asked_in_passing
from wrappers.codex.state import CodexState, Thread
from wrappers.timeline import subagents
from wrappers.timeline.charges import Charge
from wrappers.timeline.compaction import COMPACTION
from wrappers.timeline.items import (
    Assistant,
    Compaction,
    Message,
    Notice,
    OpenItem,
    Outcome,
    Reasoning,
    Request,
    SubAgent,
    Tool,
    Usage,
)
from wrappers.timeline.memory import marked
from wrappers.timeline.timeline import Timeline
from wrappers.timeline.untrusted import checked, only_text
from wrappers.wrapper import Json

Settings = tuple[str | None, str | None]


def key_of(params: Json, name: str) -> str:
    """Return the timeline key of something in a thread. A sub-agent's own tool call has the thread id as its key."""
    return f"{params['threadId']}/{name}"


class Threads:
    """A view of the wrapper's state and timeline; it holds nothing of its own."""

    def __init__(self, state: CodexState, timeline: Timeline) -> None:
        self.state = state
        self.timeline = timeline

    def __getitem__(self, thread_id: str) -> Thread:
        return self.state.threads.setdefault(only_text(thread_id), Thread())

    def is_main(self, params: Json) -> bool:
        return bool(params["threadId"] == self.state.main)

    def put(self, params: Json, name: str, item: OpenItem, *, lasting: bool = False) -> int:
        """Put an item in its thread. A sub-agent's can outlive the main turn."""
        item = replace(item, parent=self._parent(params))
        return self.timeline.put(key_of(params, name), item, lasting=lasting or not self.is_main(params))

    def note(self, params: Json, notice: Notice | None) -> None:
        if notice:
            thread = self.state.threads.get(params.get("threadId", ""))
            self.timeline.add(replace(notice, parent=thread.item if thread else None))

    # Items

    def item_started(self, params: Json) -> None:
        item = params["item"]
        kind = item["type"]
        if kind == "userMessage":
            self._heard_prompt(params, item)
        elif kind == "subAgentActivity":
            self._describe_agent(item["agentThreadId"], item["agentPath"], params)
            self._learn_model(item["agentThreadId"], item)
        elif kind == "contextCompaction":
            self._compaction_began(params)
        elif item.get("delivery") == "async":
            return  # it is whole when it ends
        elif kind in items.TRANSLATIONS:
            if item.get("tool") != "spawnAgent":  # the sub-agent's own call stands for it
                # A command that is slow to finish goes on in the background, also past its turn.
                self.put(params, item["id"], self._translate(params), lasting=kind == "commandExecution")
        elif kind not in QUIET_ITEMS:
            self.timeline.count_unknown(f"item {kind}")

    def item_completed(self, params: Json) -> None:
        item = params["item"]
        kind = item["type"]
        if kind == "userMessage":
            self.timeline.learn(conversation=self.state.main)  # a thread is stored from its first prompt on
            if self.is_main(params):
                self.timeline.reach(self.state.main, params["turnId"])
        elif kind == "contextCompaction":
            self.timeline.update(self._compaction_key(params), status="done", tokens_after=self._context_used(params))
        elif item.get("delivery") == "async" and item.get("questions"):
            self.put(params, item["id"], asked_in_passing(item), lasting=True)
        elif item.get("delivery") == "async":
            self.timeline.add(Message(item["text"], parent=self._parent(params)))
        elif item.get("tool") == "spawnAgent" and item.get("receiverThreadIds"):
            self._describe_agent(item["receiverThreadIds"][0], item.get("prompt") or "", params)
            self._learn_model(item["receiverThreadIds"][0], item)
        elif kind in items.TRANSLATIONS:
            self._finish(params, item)
            if kind == "plan" and self.is_main(params):
                self.state.plan = only_text(item["text"])
            elif kind == "agentMessage" and not self.is_main(params):
                self[params["threadId"]].report = str(item["text"])

    def patch_updated(self, params: Json) -> None:
        self.timeline.update(key_of(params, params["itemId"]), diffs=items.diffs_of(params["changes"]))

    def summary_part_added(self, params: Json) -> None:
        if params["summaryIndex"]:
            self.timeline.append(key_of(params, params["itemId"]), "\n\n")

    def checklist_updated(self, params: Json) -> None:
        self.put(params, "checklist", items.checklist(params))

    def cut_answer(self, params: Json) -> None:
        """Close what was streaming when a steer or a retry cut it off, which Codex never does."""
        for key, item in self._open_in(params):
            if isinstance(item, Assistant | Reasoning):
                self.timeline.update(key, status="interrupted")

    def _translate(self, params: Json) -> OpenItem:
        item = items.TRANSLATIONS[params["item"]["type"]](params["item"])
        if isinstance(item, Assistant) and self.is_main(params):
            return replace(item, model=self.timeline.facts.model)
        if isinstance(item, Tool) and item.category == "sleep":
            return replace(item, wakes_at=self.timeline.now + params["item"]["durationMs"])
        if isinstance(item, Tool):
            return marked(self.timeline, item, params["item"].get("cwd") or "", items.paths_of(params["item"]))
        return item

    def _finish(self, params: Json, item: Json) -> None:
        key = key_of(params, item["id"])
        thread, streamed = self[params["threadId"]], self.timeline.get(key)
        if not streamed and params["turnId"] != thread.turn:
            return  # it was closed when its turn was interrupted
        final = self._translate(params)
        text = final.text or (streamed.text if streamed else "")
        status = items.ENDINGS.get(item.get("status"), "done")
        if status != "done" and params["turnId"] == thread.interrupted:  # Codex calls that declined, or failed
            status = "interrupted"
        if not text and isinstance(final, Assistant | Reasoning):  # most reasoning is encrypted
            self.timeline.remove(key)
        elif isinstance(final, Tool):
            self._finish_tool(params, replace(final, text=text, status=status, wakes_at=None))
        else:
            self.put(params, item["id"], replace(final, text=text, status=status))

    def _finish_tool(self, params: Json, tool: Tool) -> None:
        item, timeline = params["item"], self.timeline
        number = self.put(params, item["id"], timeline.images.attach(tool, *items.images_of(item)))
        if path := items.image_path(item):
            timeline.images.files.append((number, str(path)))

    def _heard_prompt(self, params: Json, item: Json) -> None:
        self.cut_answer(params)
        if not self.is_main(params):
            self._describe_agent(params["threadId"], "\n".join(part.get("text", "") for part in item["content"]))

    def _open_in(self, params: Json) -> list[tuple[str, OpenItem]]:
        prefix = key_of(params, "")
        return [(key, item) for key, item in self.timeline.state.open.items() if key.startswith(prefix)]

    # Compaction

    def _compaction_began(self, params: Json) -> None:
        main = self.is_main(params)
        began = Compaction(
            "manual" if main and self.state.asked_to_compact else "auto",
            tokens_before=self._context_used(params),
            parent=self._parent(params),
        )
        self.timeline.put(self._compaction_key(params), began, lasting=not main)

    def _compaction_key(self, params: Json) -> str:
        return COMPACTION if self.is_main(params) else key_of(params, COMPACTION)

    def _context_used(self, params: Json) -> int | None:
        return self.timeline.facts.context_used if self.is_main(params) else None

    # Sub-agents

    def agent_started(self, params: Json) -> None:
        thread = self[params["threadId"]]
        agent = SubAgent(params["threadId"], thread.model, background=True)
        call = Tool("agent", thread.task, "agent", agent=agent, parent=thread.parent)
        thread.item = self.timeline.put(params["threadId"], call, lasting=True)

    def agent_ended(self, params: Json, outcome: Outcome, error: str) -> None:
        for key, item in self._open_in(params):
            if isinstance(item, Request):
                self.timeline.update(key, status="withdrawn")
            elif outcome != "completed":
                self.timeline.update(key, status="interrupted")
            elif isinstance(item, Compaction):
                self.timeline.update(key, status="no_result")
            elif not isinstance(item, Tool):  # a command may still be running
                self.timeline.update(key, status="done")
        thread = self[params["threadId"]]
        self.timeline.update(params["threadId"], text=error or thread.report, status=items.ENDINGS.get(outcome, "done"))
        thread.report = ""

    def _parent(self, params: Json) -> int | None:
        if self.is_main(params):
            return None
        thread = self[params["threadId"]]
        if thread.item is None:
            self.agent_started(params)
        return thread.item

    def _describe_agent(self, thread_id: str, task: str, caller: Json | None = None) -> None:
        """A sub-agent may start before or after the item that tells what it is for and who called it."""
        if thread_id != self.state.main:
            thread = self[thread_id]
            thread.task = only_text(task)
            if caller and thread.parent is None:
                thread.parent = self._parent(caller)
            self.timeline.update(thread_id, title=thread.task, parent=thread.parent)

    def _learn_model(self, thread_id: str, item: Json) -> None:
        if item.get("model"):
            thread = self[thread_id]
            thread.model, thread.effort = msgspec.convert((item["model"], item.get("reasoningEffort")), Settings)
            subagents.describe(self.timeline, thread_id, thread_id, model=thread.model)

    # Facts

    def status_changed(self, params: Json) -> None:
        self[params["threadId"]].active = params["status"]["type"] == "active"
        self.timeline.learn(busy=any(thread.active for thread in self.state.threads.values()))

    def tokens_counted(self, params: Json) -> None:
        thread, counts = self[params["threadId"]], params["tokenUsage"]
        last, total = counts["last"], checked(counts["total"]["totalTokens"], int)
        if self.is_main(params):
            self.timeline.learn(context_used=last["totalTokens"], context_size=counts.get("modelContextWindow"))
        if total != thread.tokens and params["turnId"] == thread.turn:
            self.state.usage = checked(plus(self.state.usage or Usage(), last), Usage)
            if thread.tokens or (total == last["totalTokens"] and not thread.is_fork):
                self._charge(params, charge_key(params["turnId"], total), plus(Usage(), last))
            else:  # it may be a repeat of a count that the thread has inherited
                self.leave_to_rollout(params["turnId"])
        thread.tokens = total

    def leave_to_rollout(self, turn: str) -> None:
        """Lay claim to the requests of the open turn so far, which only the store can tell."""
        now, since = self.timeline.now, self.timeline.state.turn_started
        self.timeline.charge(Charge(turn, now, self.state.main, request=False, since=since or now))

    def _charge(self, params: Json, key: str, usage: Usage) -> None:
        charge, thread, facts = (
            Charge(key, self.timeline.now, self.state.main),
            self[params["threadId"]],
            self.timeline.facts,
        )
        if self.is_main(params):
            charge = replace(charge, model=facts.model, effort=facts.effort)
        else:  # what is unknown here is filled in from its rollout
            charge = replace(charge, model=thread.model, effort=thread.effort, sub_agent=True)
        self.timeline.charge(charge.of(usage))
