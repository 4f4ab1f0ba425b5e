import json
import secrets

from tests.support.waiting import PATIENCE, until


def edit(host, key, base, text, edit_id=None):
    body = {"id": edit_id or secrets.token_hex(4), "base": {"text": base}, "content": {"text": text}}
    return host.api.patch(f"/drafts/{key}", json=body)


def text_of(draft):
    return draft["content"]["text"]


def test_a_draft_is_shared_merged_and_gone_once_sent(fleet):
    hub, far = fleet.hub, fleet.add("far")
    session = fleet.run(far, "first", harness="demo")
    with hub.socket() as socket:
        socket.send(json.dumps({"type": "watch_draft", "key": session}))
        assert text_of(json.loads(socket.recv(PATIENCE))) == ""
        hub.cli("draft", session, "one")
        assert text_of(json.loads(socket.recv(PATIENCE))) == "one"
        edit(hub, session, "", "two", "retried")
        assert text_of(json.loads(socket.recv(PATIENCE))) == "one\ntwo"

    prompt = {"id": "once", "from_draft": True}
    hub.send(session, "one\ntwo", **prompt)
    assert text_of(edit(hub, session, "", "two", "retried").json()) == ""
    edit(hub, session, "", "one more")
    hub.send(session, "one\ntwo", **prompt)
    assert text_of(hub.get(f"/drafts/{session}")) == "one more"
    assert hub.get("/prompt-history", session=session) == ["one\ntwo", "first"]
    assert hub.get("/prompt-history", host="far") == ["first"]

    far.kill()
    hub.until_host("far", "unreachable")
    assert (
        hub.api.post(f"/sessions/{session}/prompts", json={"text": "one more", "from_draft": True}).status_code == 503
    )
    edit(hub, session, "one more", "one more 日本語")
    assert edit(hub, session, "", "x" * 1_000_001).json()["code"] == "too_large"
    assert edit(hub, "nobody", "", "x").json()["code"] == "not_found"
    edit(hub, "@new", "", "an idea")
    hub.restart()
    assert hub.cli("draft", "@new").stdout == "an idea\n"
    far.start()
    hub.until_host("far")
    until(lambda: hub.get("/sessions"))
    assert text_of(hub.get(f"/drafts/{session}")) == "one more 日本語"
