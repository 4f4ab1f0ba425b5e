"""Plugins come from real git repositories and from a web server on loopback."""

import os
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from actors.git import Git
from actors.plugins.sources import fetch
from bus.messages import Refusal
from tests.plugins.support import write_plugin
from wrappers.plugin.manifest import MAX_BYTES, BadPlugin
from wrappers.plugin.package import read_package

GIT = Git({"PATH": os.environ["PATH"]})


def commit(folder, tag):
    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, env=GIT.environment, text=True)

    for command in ("init -q -b main", "add -A", "commit -qm next", f"tag {tag}"):
        git(*command.split())
    return git("rev-parse", "HEAD").strip()


def test_a_repository_gives_the_files_of_its_ref(tmp_path):
    folder = write_plugin(tmp_path, files={"run": "#!/bin/sh"})
    first, url = commit(folder, "v1.0.0"), folder.as_uri()
    assert fetch(url, GIT).digest == read_package(folder).digest

    commit(write_plugin(tmp_path, version="1.1.0"), "v2.0.0")
    versions = [fetch(f"git+{url}#{ref}", GIT).manifest.version for ref in ("v1.0.0", first, "main")]
    assert versions == ["1.0.0", "1.0.0", "1.1.0"]
    with pytest.raises(BadPlugin, match=r"The tag 'v2\.0\.0' does not match"):
        fetch(f"{url}#v2.0.0", GIT)
    with pytest.raises(Refusal, match="nothing"):
        fetch(f"{url}#nothing", GIT)

    (folder / "out").symlink_to("../beside")
    commit(folder, "linked")
    with pytest.raises(BadPlugin, match="The link 'out' leaves"):
        fetch(url, GIT)


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("--upload-pack=true", "A source is"),
        ("ext::true", "A source is"),
        ("relative/folder", "A source is"),
        ("ssh://-oProxyCommand=true/a", "A source is"),
        ("git@-oProxyCommand=true:a", "A source is"),
        ("file:///nowhere#--upload-pack=true", "is not the name of a branch"),
        ("file:///nowhere#main:refs/heads/a", "is not the name of a branch"),
        ("http://plugins.invalid/a.zip", "Use https"),
        ("git://plugins.invalid/a", "Use https"),
        ("https://token@plugins.invalid/a.git", "may hold no login"),
        ("https://[", "not a URL"),
    ],
)
def test_an_unsafe_source_is_refused_before_anything_runs(source, error, monkeypatch):
    for fetcher in ("Git", "build_opener"):
        monkeypatch.setattr(f"actors.plugins.sources.{fetcher}", None)
    with pytest.raises(BadPlugin, match=error):
        fetch(source, GIT)


@pytest.fixture
def releases(tmp_path):
    """Serves a plugin of version 1.0.0 under any tag, through redirects as a forge does."""
    bodies = {
        "/store": read_package(write_plugin(tmp_path)).pack(),
        "/huge.zip": bytes(MAX_BYTES + 1),
        "/a.zip": b"<p>",
    }
    moved = {
        "/releases/latest/download/a.zip": "/releases/download/v1.0.0/a.zip",
        "/ahead/releases/latest/download/a.zip": "/releases/download/v1.1.0/a.zip",
        "/releases/download/v1.0.0/a.zip": "/store",
        "/releases/download/v1.1.0/a.zip": "/store",
        "/elsewhere.zip": "ftp://127.0.0.1:{port}/a.zip",
    }

    class Forge(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(302 if self.path in moved else 200 if self.path in bodies else 404)
            self.send_header("location", moved.get(self.path, "").format(port=self.server.server_port))
            self.end_headers()
            self.wfile.write(bodies.get(self.path, b""))

    with HTTPServer(("127.0.0.1", 0), Forge) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_releases_tag_must_be_its_version(releases):
    for path in ("releases/download/v1.0.0/a.zip", "releases/latest/download/a.zip"):
        assert fetch(f"{releases}/{path}", GIT).manifest.version == "1.0.0"
    for path, error in {
        "releases/download/v1.1.0/a.zip": "does not match the plugin's version",
        "ahead/releases/latest/download/a.zip": "does not match the plugin's version",
        "missing.zip": "404",
        "huge.zip": "32 MiB",
        "a.zip": "not a zip",
        "elsewhere.zip": "A source is",
    }.items():
        with pytest.raises(BadPlugin, match=error):
            fetch(f"{releases}/{path}", GIT)
