"""What goes into a turn, and what can go on beside it: prompts, steers, reviews and background terminals."""

from base64 import b64encode
from functools import cached_property

from wrappers.codex.review import NO_REPORT, as_markdown, target_of
from wrappers.codex.rules import RuleReader
from wrappers.codex.tasks import LIST, TERMINATE, Terminals
from wrappers.codex.threads import Threads
from wrappers.prompt import Prompt, Review
from wrappers.timeline.tasks import Task
from wrappers.timeline.untrusted import only_text
from wrappers.wrapper import Json


class Turns(RuleReader):
    @cached_property
    def threads(self) -> Threads:
        return Threads(self.state, self.timeline)

    @cached_property
    def terminals(self) -> Terminals:
        return Terminals(self.state, self.timeline)

    def _start_turn(self, prompt: Prompt) -> None:
        parts = [{"type": "text", "text": prompt.text}] if prompt.text else []
        for image in prompt.images:
            parts.append({"type": "image", "url": f"data:{image.media_type};base64,{b64encode(image.data).decode()}"})
        self.call("turn/start", {"threadId": self.state.main, "input": parts, "clientUserMessageId": prompt.id})

    def steer(self, prompt: Prompt) -> None:
        # On a busy thread turn/start steers. Unlike turn/steer, it does not lose the prompt if the turn has just ended.
        self._start_turn(prompt)
        self.state.steer_calls[self.state.last_call] = prompt.id
        self.steer_sent(prompt.id)

    def review(self, review: Review, text: str) -> None:
        self.state.stopping = False
        self.call("review/start", {"threadId": self.state.main, "target": target_of(review, text)})

    def stop_task(self, task: Task) -> None:
        self.call(TERMINATE, self.terminals.stop(task))

    def receive(self, record: Json) -> None:
        if "method" in record or not (steer := self.state.steer_calls.pop(record["id"], None)):
            super().receive(record)
            return
        del self.state.calls[record["id"]]
        if "error" in record:
            self.steer_failed(steer, f"Codex refused it: {record['error']['message']}")
        else:
            self.state.steer_turns[steer] = only_text(record["result"]["turn"]["id"])
            self._fail_stranded_steers()

    def _fail_stranded_steers(self) -> None:
        for steer, turn in list(self.state.steer_turns.items()):
            if turn == self.threads[self.state.main].ended:
                del self.state.steer_turns[steer]
                self.steer_failed(steer, "The turn ended before Codex read it.")

    def _item_started(self, params: Json) -> None:
        self._list_terminals(params)
        if steer := params["item"].get("clientId"):
            self.steer_read(steer)
        if not self._is_report(params):  # the reviewer's own message starts, and never ends
            self.threads.item_started(params)

    def _item_completed(self, params: Json) -> None:
        self.terminals.item_completed(params)
        if self._is_report(params):
            if params["item"]["text"].startswith(NO_REPORT):
                return
            params["item"]["text"] = as_markdown(params["item"]["text"], self.start.cwd)
        self.threads.item_completed(params)

    def _is_report(self, params: Json) -> bool:
        return self._is_review(params) and params["item"]["type"] == "agentMessage"

    def _is_review(self, params: Json) -> bool:
        return self.timeline.facts.reviewing and self.threads.is_main(params)

    def _list_terminals(self, params: Json) -> None:
        if self.terminals.may_be_new(params):
            self.call(LIST, {"threadId": params["threadId"]})
