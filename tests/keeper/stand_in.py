"""A server in OpenCode's place. The file ``~/answer`` says how it misbehaves; its event stream has no heartbeat."""

import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ANSWERS = {
    "page": ("text/html", b"<!doctype html>"),
    "shape": ("application/json", b"[]"),
    "flood": ("application/json", b" " * 200_000),
    "good": ("application/json", b'{"model": "one"}'),
    "drip": ("application/json", b""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        is_stream, answer = self.path == "/global/event", (Path.home() / "answer").read_text()
        kind, body = ("text/event-stream", b"") if is_stream else ANSWERS[answer]
        with (Path.home() / "asked").open("a") as asked:
            print(self.path, file=asked)
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body)
        if is_stream:
            threading.Event().wait()
        while answer == "drip":
            self.wfile.write(b" ")
            time.sleep(0.02)


if __name__ == "__main__":
    if (Path.home() / "answer").read_text() == "exit":
        sys.exit("it cannot go on")
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
