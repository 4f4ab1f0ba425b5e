"""The scripted model's HTTP server."""

import contextlib
import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.model import anthropic, chat, gemini, responses
from tests.model.bill import Bill
from tests.model.limits import Limits
from tests.model.script import SUMMARY, Exchange, Player

VENDORS = (anthropic, chat, gemini, responses)
KEY = "dummy"  # a request must carry this in some header


class ScriptedModel(ThreadingHTTPServer):
    """Serves every vendor's API on ``port`` while it is entered. script.py describes what prompts can say.

    ``requests`` holds the body of each request, and ``exchanges`` what the model read from those it answered.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.requests = []
        self.exchanges = []
        self.player = Player()
        self.bill = Bill()
        self.last_vendor = None
        self.limits = Limits()
        self.forced = None
        self.keys = []
        """The key or token of each of ``exchanges``."""

    def limit(self, key=KEY, *, used=1.0, seconds=3600):
        """Report this use of a key's window, and refuse the key while that is 1. Return the reset, in milliseconds.

        A key is anything with ``dummy`` in it. Claude Code heeds limits only with CLAUDE_CODE_OAUTH_TOKEN.
        """
        return self.limits.set(key, used, seconds)

    def open(self, gate):
        """Let responses pass ``[[gate NAME]]``, now and from now on."""
        self.player.open(gate)

    def refuse_all(self, failure):
        """Answer every prompt as if it were ``[[fail FAILURE]]``."""
        self.forced = Exchange(f"[[fail {failure}]]")

    def before_summary(self, script):
        """Play this script ahead of each compaction's summary."""
        self.player.before_summary = script

    def saw(self, *texts):
        """Return whether one request held all of these."""
        return any(all(text in body for text in texts) for body in map(json.dumps, reversed(self.requests)))

    def was_asked_as(self, text, model, effort):
        name = model.rpartition("/")[2]  # OpenCode puts the provider before it
        return self.saw(text, f'"model": "{name}"', f'effort": "{effort}"' if effort else "")

    def times_prompted(self, text):
        return sum(text in exchange.prompt and not exchange.results for exchange in self.exchanges)

    def tokens_per_answer(self):
        return self.last_vendor.TOKENS

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.player.finish()
        self.shutdown()
        self.server_close()


class _Cut(Exception):
    """The script fails after the response has begun."""


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if named := re.search(r"/models/([^:]+):", self.path):  # as Gemini's API has it
            body["model"] = named[1]
        self.server.requests.append(body)
        vendor = next((vendor for vendor in VENDORS if self.path.partition("?")[0].endswith(vendor.ROUTE)), None)
        with contextlib.suppress(ConnectionError, _Cut):  # an agent that is interrupted hangs up
            if vendor and not any(KEY in value for value in self.headers.values()):
                self._send_json(401, *vendor.refusal(401, ""))
            elif vendor and (limit := self.server.limits.of(self._key())) and limit.is_spent:
                self._send_json(429, vendor.spent(limit), self._limit_headers(vendor))
            elif vendor:
                self._answer(vendor, body)
            elif self.path.endswith(gemini.SUMMARY_ROUTE):
                line, usage = self.server.bill.add(gemini, SUMMARY)
                line.finished = True
                self._send_json(200, gemini.summary(usage), {})
            else:
                self._send_json(404, {"error": {"message": f"The scripted model does not serve {self.path}"}}, {})

    def _key(self):
        return next(value for value in self.headers.values() if KEY in value).removeprefix("Bearer ")

    def _limit_headers(self, vendor):
        limit = self.server.limits.of(self._key())
        return vendor.limit_headers(limit) if limit else {}

    def _answer(self, vendor, body):
        self.server.keys.append(self._key())
        exchange = vendor.read(body)
        self.server.exchanges.append(exchange)
        self.server.last_vendor = vendor
        events = self.server.player.play(self.server.forced or exchange)
        first = list(itertools.islice(events, 1))
        if first and first[0].kind == "failure":
            status, _, error_type = first[0].value.partition(" ")
            self._send_json(int(status), *vendor.refusal(int(status), error_type))
            return
        other = re.search(r"\[\[as (.+?)\]\]", exchange.prompt)
        body = {**body, "model": other[1]} if other else body
        headers = self._limit_headers(vendor) | ({"openai-model": other[1]} if other else {})
        self._send_head(200, {"content-type": "text/event-stream", **headers})
        line, usage = self.server.bill.add(vendor, exchange.prompt)
        for data in vendor.stream(body, _until_failure(itertools.chain(first, events)), usage):
            name = f"event: {data['type']}\n" if isinstance(data, dict) and "type" in data else ""
            self.wfile.write(f"{name}data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode())
        line.finished = True

    def _send_json(self, status, body, headers):
        self._send_head(status, {"content-type": "application/json", **headers})
        self.wfile.write(json.dumps(body).encode())

    def _send_head(self, status, headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, format, *arguments):
        """Keep test output clean."""


def _until_failure(events):
    for event in events:
        if event.kind == "failure":
            raise _Cut
        yield event
