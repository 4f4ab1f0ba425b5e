import pytest
from openapi_spec_validator import validate

from tests.support import stand_in
from tests.support.host import Host


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    with Host(folder, stand_in.install(folder / "bin")) as host:
        yield host


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"cwd": "/no/such/folder"}, 400, "/no/such/folder does not exist"),
        ({"cwd": "/etc/passwd"}, 400, "is not a folder"),
        ({"cwd": "relative"}, 400, "not an absolute path"),
        ({"cwd": "/\0"}, 400, "not an absolute path"),
        ({"harness": "clod"}, 400, "no harness 'clod'"),
        ({"harness": "codex"}, 409, "npm install"),
        ({"host": "elsewhere"}, 400, "elsewhere"),
        ({"prompt": {"text": " \n"}}, 400, "empty"),
        ({"prompt": {"text": 5}}, 400, "prompt.text"),
        ({"prompt": {"text": "x", "images": [{"media_type": "text/html", "data": ""}]}}, 400, "media_type"),
        ({"promt": "x"}, 400, "promt"),
        ({"id": "../up"}, 400, "$.id"),
        ({"id": "line\n"}, 400, "$.id"),
        ({"model": "a\0b"}, 400, "$.model"),
    ],
)
def test_a_bad_session_is_refused_with_its_cause_and_changes_nothing(host, change, status, cause):
    response = host.api.post("/sessions", json={"harness": "claude", "cwd": str(host.project), **change})
    assert (response.status_code, cause in response.json()["reason"]) == (status, True), response.text
    assert host.get("/sessions") == []
    assert not any(host.home.glob("runs/*"))


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b'{"cwd":"\\ud800"}', b'{"prompt":' + b"[" * 100_000])
def test_a_malformed_body_is_refused(host, body):
    assert host.api.post("/sessions", content=body).json()["code"] == "bad_request"


def test_an_oversized_body_is_refused_with_or_without_a_length(host):
    chunks = [b" " * 2**20] * 65
    for content in (b"".join(chunks), iter(chunks)):
        response = host.api.post("/sessions", content=content)
        assert (response.status_code, "64 MiB" in response.text) == (413, True)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/nothing", 404),
        ("PUT", "/sessions", 405),
        ("GET", "/sessions/none", 404),
        pytest.param("GET", f"/sessions/none/subagents/{'9' * 5000}/items", 404, id="a huge number"),
        ("GET", "/sessions?limit=-1", 400),
        ("GET", "/sessions?limti=1", 400),
    ],
)
def test_other_mistakes_have_the_same_shape(host, method, path, status):
    response = host.api.request(method, path)
    assert (response.status_code, set(response.json())) == (status, {"code", "reason"})


def test_the_openapi_document_is_valid(host):
    document = host.get("/openapi.json")
    validate(document)
    for path, needs_body in {"/sessions": True, "/invitations": False}.items():
        assert document["paths"][f"/api/v1{path}"]["post"]["requestBody"]["required"] == needs_body


def test_folders_complete(host):
    for name in ("alpha", "alps", ".hidden", "beta"):
        (host.project / name).mkdir()
    assert host.get("/folders", prefix=f"{host.project}/al") == [f"{host.project}/alpha", f"{host.project}/alps"]
    assert len(host.get("/folders", prefix=f"{host.project}/")) == 3
    assert host.get("/folders", prefix="/no/such/") == []
