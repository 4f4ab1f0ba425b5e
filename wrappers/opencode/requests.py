"""OpenCode's approvals and questions, which are asked and answered over HTTP.

ACP carries no question, no sub-agent's approval and no reason for a denial, and it withholds each approval
until the one before is answered. Its copy of an approval is therefore only held, and cancelled once it is moot.
"""

from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from wrappers.acp.content import string
from wrappers.acp.requests import CANCELLED
from wrappers.acp.updates import tool_key
from wrappers.acp.wrapper import AcpWrapper
from wrappers.effects import HttpCall
from wrappers.jsonrpc import RequestId
from wrappers.opencode.content import approval_of, questions_of
from wrappers.opencode.state import Asked, OpenCodeState
from wrappers.timeline.items import Answer, Notice
from wrappers.wrapper import WRONG_SHAPE, Json

KINDS = ("permission", "question")
MAX_SETTLED = 200


class HttpRequests(AcpWrapper[OpenCodeState]):
    def fetch(self, purpose: str, path: str, query: str = "") -> None:
        self.effects.append(HttpCall(purpose, "GET", self.in_project(path) + query))

    def reconcile(self) -> None:
        self.state.unconfirmed = set(self.state.asked)
        for kind in KINDS:
            self.fetch(kind, f"/{kind}")

    def on_listed(self, kind: str, pending: list[Json]) -> None:
        for asked in pending:
            self.on_asked(kind, asked)
        for key in self.state.unconfirmed - {asked["id"] for asked in pending}:
            if key in self.state.asked and self.state.asked[key].kind == kind:
                self.on_settled(key)

    def on_asked(self, kind: str, asked: Json) -> None:
        key = string(asked["id"])
        if key in self.state.asked or key in self.state.settled:
            return
        own = asked["sessionID"] == self.state.session
        call = string(asked["tool"]["callID"]) if own and asked.get("tool") else None
        self.state.asked[key] = Asked(kind, call, session=string(asked["sessionID"]))
        if self.state.interrupting or not self.timeline.in_turn:
            self.withdraw(key)
            return
        try:
            request = questions_of(asked) if kind == "question" else approval_of(asked)
        except WRONG_SHAPE:
            self.withdraw(key)
            self.note_refused(f"malformed {kind}")
            return
        self.state.asked[key].unshown = (
            request if own else replace(request, parent=self.state.callers.get(asked["sessionID"], 0))
        )
        if call is None or tool_key(call) in self.timeline or any(call == held for _, held in self.state.held):
            self._show_requests(call)

    def _show_requests(self, call: str | None) -> None:
        for key, asked in self.state.asked.items():
            if asked.call == call and (request := asked.unshown):
                asked.unshown = None
                self.timeline.put(key, request)
                if call and request.diffs:
                    self.timeline.update(tool_key(call), diffs=request.diffs)

    def on_settled(self, key: str) -> None:
        """OpenCode settled it, as when one "always" or one denial covers the others that wait."""
        self._forget(key)
        self.timeline.update(key, status="withdrawn")

    def respond(self, key: str, answer: Answer) -> None:
        asked, request = self.state.asked[key], self.timeline.requests()[key]
        denied = answer.decision == "deny"
        if denied and asked.call:
            self.state.denied.add(asked.call)
        if denied and not answer.reason:
            self._reject(key)
        elif asked.kind == "permission":
            reply = {"reply": "reject", "message": answer.reason} if denied else {"reply": answer.decision}
            self._post(key, "reply", reply)
        else:  # a question's rejection has no room for a reason, so the reason goes as the answer
            declined = [f"The user declined to answer: {answer.reason}"]
            answers = [declined if denied else list(answer.answers.get(each.id, ())) for each in request.questions]
            self._post(key, "reply", {"answers": answers})

    def on_answer_delivered(self, key: str, status: int) -> None:
        if status not in (200, 404) and key in self.state.settled and self.timeline.in_turn:  # 404: already settled
            self.state.settled.remove(key)
            text = f"{self.harness.name} did not take the answer ({f'HTTP {status}' if status else 'no reply'})."
            self.timeline.add(Notice("answer_lost", text, "Answer again, or stop the turn.", "warning"))
            self.reconcile()

    def withdraw(self, key: str) -> None:
        if key in self.state.asked:
            self._reject(key)
            self.timeline.update(key, status="withdrawn")
        else:
            super().withdraw(key)

    def withdraw_all(self) -> None:
        for key in list(self.state.asked):
            self.withdraw(key)
        self._release(None)
        super().withdraw_all()

    def _reject(self, key: str) -> None:
        if self.state.asked[key].kind == "permission":
            self._post(key, "reply", {"reply": "reject"})
        else:
            self._post(key, "reject", None)

    def _post(self, key: str, action: str, body: Any) -> None:
        path = f"/{self.state.asked[key].kind}/{quote(key, safe='')}/{action}"
        self.effects.append(HttpCall(f"answer {key}", "POST", self.in_project(path), body))
        self._forget(key)

    def _forget(self, key: str) -> None:
        self.state.asked.pop(key, None)
        if key not in self.state.settled:
            self.state.settled = [*self.state.settled[-MAX_SETTLED:], key]

    def in_project(self, path: str) -> str:
        return f"{path}?directory={quote(self.start.cwd)}"

    # ACP's copies

    def on_permission(self, request_id: RequestId, params: Json) -> None:
        call = string(params["toolCall"]["toolCallId"])
        self.state.held.append((request_id, call))
        if call in self.state.finished or self.state.interrupting or not self.timeline.in_turn:
            self._release(call)
        else:
            self._show_requests(call)

    def on_tool_update(self, update: Json) -> None:
        super().on_tool_update(update)
        if update["toolCallId"] in self.state.finished:
            self._release(update["toolCallId"])
        else:
            self._show_requests(update["toolCallId"])

    def _release(self, call: str | None) -> None:
        for held in [held for held in self.state.held if call in (None, held[1])]:
            self.state.held.remove(held)
            self.reply(held[0], CANCELLED)
