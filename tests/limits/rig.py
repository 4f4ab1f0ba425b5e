"""What a check of a limit works with. The host and its ``chat`` are shared by all of them."""

import re
from functools import cached_property, partialmethod

import pytest

from bus.messages import Refusal
from tests.support.runs import UNASKED
from wrappers.documents import BadEntry
from wrappers.plugin.manifest import BadPlugin

FOREVER = "python say('begun'); time.sleep(600)"


class Rig:
    def __init__(self, row, host, chat, folder, monkeypatch):
        self.row, self.host, self.chat, self.folder, self.monkeypatch = row, host, chat, folder, monkeypatch
        self.cwd = str(host.project)
        self._started = []

    def refuses_past(self, most, bring):
        bring(most)
        with pytest.raises((Refusal, BadEntry, BadPlugin, ValueError)) as refused:
            bring(most + 1)
        if self.row.code:
            assert refused.value.code == self.row.code, refused.value
        names = {most, most / 2**10, most / 2**20, most / 2**30, most / 60}
        said = re.findall(r"\d+(?:\.\d+)?", str(refused.value).replace(",", ""))
        assert names & set(map(float, said)), f"The reason does not name the limit: {refused.value}"

    def request(self, method, path, /, raw=None, params=None, **body):
        response = self.host.api.request(method, path, content=raw, params=params, json=body or None)
        if response.is_error:
            raise Refusal(**response.json())
        return response.json()

    post = partialmethod(request, "POST")
    put = partialmethod(request, "PUT")
    patch = partialmethod(request, "PATCH")

    def get(self, path, /, **query):
        return self.request("GET", path, params=query)

    def use_tool(self, session, tool, /, **arguments):
        return self.post(f"/sessions/{session}/tools", tool=tool, arguments=arguments)["result"]

    def start(self, harness="claude", text=None, **fields):
        body = {"harness": harness, "cwd": self.cwd, "prompt": text and {"text": text}, **fields}
        self._started.append(self.post("/sessions", **body)["id"])
        return self._started[-1]

    @cached_property
    def busy(self):
        """A session of this check's own, whose turn does not end."""
        self.host.until_said(session := self.start(text=FOREVER, settings=UNASKED), "begun")
        return session

    def close(self):
        while self._started:
            self.post(f"/sessions/{self._started.pop()}/close")
