import os
import random
import socket
from types import SimpleNamespace

import httpx
import pytest

from actors.files.messages import CHUNK, MAX_UPLOAD
from tests.support.fleet import Fleet
from tests.support.waiting import PATIENCE, until

BYTES = random.Random(0).randbytes(2 * CHUNK + 5)


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("fleet")) as fleet:
        yield SimpleNamespace(hub=fleet.hub, far=fleet.add("far"))


class Folder:
    """A new session's folder, as seen through the hub."""

    def __init__(self, hub, host, path):
        path.mkdir()
        self.hub, self.host, self.path = hub, host, path
        self.session = hub.run("claude", host=host.name, cwd=str(path))
        self.url = f"/sessions/{self.session}/files"

    def ls(self, path="", **query):
        return self.hub.get(self.url, path=path, **query)

    def get(self, path, **query):
        return self.hub.api.get(f"{self.url}/content", params={"path": path, **query})

    def put(self, path, content, **query):
        return self.hub.api.put(f"{self.url}/content", params={"path": path, **query}, content=content)

    def version(self, path):
        return self.hub.get(f"{self.url}/info", path=path)["version"]

    def parts(self):
        return list(self.path.glob(".outrider-*"))

    def begin_upload(self, path, size):
        """Return a connection on which only the request's head has been sent."""
        url = httpx.URL(self.hub.url)
        connection = socket.create_connection((url.host, url.port), PATIENCE)
        connection.sendall(
            f"PUT /api/v1{self.url}/content?path={path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {size}\r\n"
            f"authorization: Bearer {self.hub.token}\r\n\r\n".encode()
        )
        return connection


@pytest.fixture
def folder(hosts, tmp_path, request):
    return Folder(hosts.hub, getattr(hosts, getattr(request, "param", "far")), tmp_path / "work")


def refusal(response):
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize("folder", ["hub", "far"], indirect=True)
@pytest.mark.parametrize("size", [0, CHUNK, len(BYTES)])
def test_a_file_goes_up_and_comes_down(folder, size):
    saved = folder.put("a.bin", BYTES[:size]).json()
    assert (folder.path / "a.bin").read_bytes() == BYTES[:size]
    assert saved == {"path": str(folder.path / "a.bin"), "size": size, "version": folder.version("a.bin")}
    assert folder.get(saved["path"]).content == BYTES[:size]
    assert not folder.parts()


def test_a_save_is_refused_over_what_it_has_not_seen(folder):
    file = folder.path / "a"
    file.write_text("one")
    seen = folder.version("a")
    assert refusal(folder.put("a", BYTES)) == (409, "exists")
    saved = folder.put("a", b"mine", version=seen).json()["version"]
    assert refusal(folder.put("a", b"stale", version=seen)) == (409, "changed")
    assert refusal(folder.get("a", version=seen)) == (409, "changed")

    def while_the_agent_writes():
        yield b"late"
        until(folder.parts)
        file.write_text("the agent's")

    assert refusal(folder.put("a", while_the_agent_writes(), version=saved)) == (409, "changed")
    assert file.read_text() == "the agent's"
    until(lambda: not folder.parts())
    file.unlink()
    assert refusal(folder.put("a", b"back", version=saved)) == (409, "changed")
    folder.put("a", b"forced", version=saved, overwrite=True)
    assert file.read_text() == "forced"


def test_a_save_keeps_the_mode_and_the_link(folder):
    script = folder.path / "run.sh"
    script.touch()
    script.chmod(0o751)
    (folder.path / "link").symlink_to("run.sh")
    folder.put("link", b"new", version=folder.version("link"))
    assert (script.read_text(), script.stat().st_mode & 0o777) == ("new", 0o751)
    assert (folder.path / "link").is_symlink()


def test_paths_stay_inside_and_lead_to_files(folder, tmp_path):
    (tmp_path / "work-secret").write_text("secret")
    (folder.path / "out").symlink_to(tmp_path)
    (folder.path / "dangling").symlink_to(tmp_path / "new")
    (folder.path / "loop").symlink_to("loop")
    os.mkfifo(folder.path / "pipe")
    for path, code, reason in [
        ("../work-secret", "forbidden", "is outside"),
        (str(tmp_path / "work-secret"), "forbidden", "is outside"),
        ("out/work-secret", "forbidden", "follows a link"),
        ("loop/../out/work-secret", "file_error", "symbolic links"),
        ("dangling", "forbidden", "follows a link"),
        ("pipe", "not_a_file", "a pipe"),
        ("", "not_a_file", "a folder"),
        ("no/such", "not_found", "No such file"),
        ("a\0", "bad_request", "NUL"),
        ("n" * 300, "bad_request", "too long"),
    ]:
        for response in (folder.get(path), folder.put(path, b"x", overwrite=True)):
            assert response.json()["code"] == code, path
            assert reason in response.json()["reason"]
    assert refusal(folder.hub.api.get(folder.url, params={"path": "out"})) == (403, "forbidden")
    assert {entry["kind"] for entry in folder.ls()["entries"]} == {"other"}
    assert (tmp_path / "work-secret").read_text() == "secret"


def test_odd_names_are_listed_in_pages_and_open(folder):
    names = [b"caf\xe9", "caf\ufffde9".encode(), b'a\r\nb: "c";', b"B", b"b", "日本語".encode(), b"%2e?#"]
    for name in names:
        (folder.path / os.fsdecode(name)).write_bytes(name)
    (folder.path / "z").mkdir()
    pages = [folder.ls(limit=3)]
    while pages[-1]["next"]:
        pages.append(folder.ls(limit=3, after=pages[-1]["next"]))
    first, *files = (entry["name"] for page in pages for entry in page["entries"])
    assert (first, [page["total"] for page in pages]) == ("z", [8, 8, 8])
    assert sorted(folder.get(name).content for name in files) == sorted(names)


def test_no_file_is_served_as_a_page_or_a_script(folder):
    for name, kind in [
        ("a.html", "application/octet-stream"),
        ("a.js", "application/octet-stream"),
        ("a.svg", "image/svg+xml"),
    ]:
        (folder.path / name).write_text("<script>1</script>")
        headers = folder.get(name).headers
        assert headers["content-type"] == kind
        assert headers["content-disposition"] == f"attachment; filename*=UTF-8''{name}"
        assert headers["content-security-policy"].startswith("sandbox;")
        assert headers["x-content-type-options"] == "nosniff"


def test_a_download_fails_if_its_file_changes(folder):
    with (folder.path / "big").open("wb", buffering=0) as file:
        file.truncate(200 * CHUNK)
        with folder.hub.api.stream("GET", f"{folder.url}/content?path=big") as response:
            file.write(b"changed")
            with pytest.raises(httpx.RemoteProtocolError):
                response.read()


def test_too_large_an_upload_is_refused_before_it_is_sent(folder):
    with folder.begin_upload("a", MAX_UPLOAD + 1) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_unfinished_upload_leaves_nothing(folder):
    with folder.begin_upload("a", 10):
        until(folder.parts)
    until(lambda: not folder.parts())
    with folder.begin_upload("a", 10):
        until(folder.parts)
        folder.host.restart()
        until(lambda: not folder.parts())
    folder.hub.until_host("far")
    assert not list(folder.path.iterdir())


def test_the_command_copies_both_ways_and_resists_overwriting(folder, tmp_path):
    def files(*arguments, **options):
        return folder.hub.cli("files", folder.session, *arguments, **options)

    local = tmp_path / "a.bin"
    local.write_bytes(BYTES)
    (folder.path / "sub").mkdir()
    files("put", local, "sub/")
    assert files("ls", "sub").stdout.split()[3:] == ["file", str(len(BYTES)), "a.bin"]
    assert "--overwrite" in files("put", local, "sub/a.bin", status=1).stderr
    local.write_text("mine")
    assert "--overwrite" in files("get", "sub/a.bin", tmp_path, status=1).stderr
    assert local.read_text() == "mine"
    files("get", "sub/a.bin", local, "--overwrite")
    assert local.read_bytes() == BYTES
    files("put", "-", "sub/a.bin", "--overwrite", input="piped")
    assert files("get", "sub/a.bin", "-").stdout == "piped"
