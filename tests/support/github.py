"""As much of GitHub's API as the real ``gh pr create`` needs, on a Unix socket."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import UnixStreamServer

REMOTE = "http://github.localhost/someone/project.git"
PULL_REQUEST = "http://github.localhost/someone/project/pull/1"
REPOSITORY = {
    "id": "R1",
    "name": "project",
    "owner": {"login": "someone"},
    "viewerPermission": "WRITE",
    "defaultBranchRef": {"name": "main"},
}


class GitHub(UnixStreamServer):
    """``created`` holds the input of each new pull request. ``environment`` leads gh here."""

    def __init__(self, folder):
        assert shutil.which("gh"), "Install gh."
        folder.mkdir()
        super().__init__(str(folder / "api"), _Handler)
        (folder / "config.yml").write_text(f"version: 1\nhttp_unix_socket: {folder / 'api'}\n")
        self.created = []
        self.environment = {
            "GH_CONFIG_DIR": str(folder),
            "GH_HOST": "github.localhost",
            "GH_TOKEN": "dummy",
            "GH_NO_UPDATE_NOTIFIER": "1",
        }
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, query, variables):
        if "createPullRequest" in query:
            self.created.append(variables["input"])
            return {"createPullRequest": {"pullRequest": {"id": "P1", "url": PULL_REQUEST}}}
        if "pullRequests" in query:
            return {"repository": {"pullRequests": {"nodes": []}}}
        return {"repo_000" if "repo_000" in query else "repository": REPOSITORY}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"data": self.server.answer(asked["query"], asked.get("variables"))}).encode())

    def log_message(self, format, *arguments):
        """Keep test output clean."""
