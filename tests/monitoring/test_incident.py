import json
import tarfile
from contextlib import suppress

import httpx
from hypothesis import given
from hypothesis import strategies as st

from tests.support.waiting import until
from wrappers.redaction import Redactor

CONFIG = """\
# the old password is in-a-comment
[harnesses.mine]
command = ["mine", "--api-key", "in-the-config", "--acp"]
[projects."/shop"]
setup = "git clone https://me:in-a-url@example.invalid/shop"
"""
WORK = """python
call = {"type": "tool_use", "id": "t", "name": "Fetch", "input": {"password": "in-" + "an-input"}}
emit(type="assistant", message=message(call))
output = os.environ["SHOP_TOKEN"] + " is set\\n-----BEGIN PRIVATE KEY-----\\nin-a-pem\\n-----END PRIVATE KEY-----"
emit(type="user", message={"content": [{"type": "tool_result", "tool_use_id": "t", "content": output}]})
# export DB_PASSWORD=in-a-prompt """.replace("\n", " ", 1)
PLANTED = ["in-a-comment", "in-the-config", "in-a-url", "in-an-input", "in-a-pem", "in-a-prompt", "in-the-environment"]


def bundle(host, *arguments):
    written = json.loads(host.cli("incident", "--json", *arguments).stdout)
    path = host.project / written["path"]
    assert path.stat().st_mode & 0o777 == 0o600
    with tarfile.open(path) as archive:
        files = {each.name.removeprefix("incident/"): archive.extractfile(each).read().decode() for each in archive}
    assert json.loads(files.pop("contents.json"))["files"] == written["files"]
    assert list(files) == [each["file"] for each in written["files"] if not each["missing"]]
    return files, [each["file"] for each in written["files"] if each["missing"]]


def test_a_bundle_shows_a_stuck_journal_and_no_secret_with_or_without_a_host(fleet):
    hub, worker = fleet.hub, fleet.prepare("worker")
    worker.environment["SHOP_TOKEN"] = "in-the-environment"
    (worker.home / "config.toml").write_text(CONFIG)
    hub.enrol(worker).start()
    hub.until_host("worker")
    logins = [hub.token, worker.token, hub.login_url(), hub.post("/invitations")["code"]]
    session = fleet.run(worker, WORK + " ".join(logins))
    hub.wait(session)
    assert "in-the-environment" in hub.texts(session, "tool")[0]
    secrets = [*PLANTED, *(login[-16:] for login in logins)]

    (worker.home / "wedge-journal").touch()
    with suppress(httpx.ReadTimeout):
        worker.api.get("/prompt-history", timeout=0.2)
    files, missing = bundle(hub, "--session", session, "--session", "unknown")
    assert missing == ["transcripts/unknown.json"]
    assert "[redacted] is set" in files[f"transcripts/{session}.json"]
    assert "--acp" in files["worker/config.json"] and "recent_prompts_or_wedge" in files["worker/actors.json"]
    assert "create_session" in files["hub/audit.json"] and "memory_mb" in files["worker/guard.json"]
    assert [secret for secret in secrets if secret in str(files)] == []
    until(lambda: "The journal is stuck." in worker.api.get("/ready").text)
    (worker.home / "unwedge").touch()
    until(lambda: worker.api.get("/ready").status_code == 200)

    worker.kill()
    files, missing = bundle(worker, "--session", session[:4], "-o", "down.tgz")
    assert not missing and "serves as worker" in files["local/log.json"]
    assert "[redacted] is set" in files[f"transcripts/{session[:4]}.json"]
    assert [secret for secret in secrets if secret in str(files)] == []
    assert "File exists" in worker.cli("incident", "-o", "down.tgz", status=1).stderr

    hub.until_host("worker", "unreachable")
    files, missing = bundle(hub, "-o", "partial.tgz")
    assert "hub/actors.json" in files and "worker/actors.json" in missing


@given(st.text(), st.text())
def test_a_secret_of_the_environment_is_found_in_any_surroundings(before, after):
    text = f"{before}open sesame{after}"
    assert "open sesame" not in str(Redactor({"MY_KEY": "open sesame"}).data({text: [text]}))
