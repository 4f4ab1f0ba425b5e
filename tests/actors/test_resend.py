def test_a_prompt_is_resent_once_whoever_asks(stand_in_host):
    host = stand_in_host
    session = host.run("claude", "python say('busy'); time.sleep(600)")
    host.until_said(session, "busy")
    host.send(session, "python say('again')")
    host.post(f"/sessions/{session}/close")
    delivered, undelivered = host.items(session, "user")

    host.cli("resend", session, undelivered["id"])
    assert host.wait(session) == "idle"
    host.restart().post(f"/sessions/{session}/items/{undelivered['id']}/resend")
    assert host.wait(session) == "idle"
    assert host.texts(session) == ["busy", "again"]
    assert [item["resent"] for item in host.items(session, "user")] == [False, True, False]
    assert "not a prompt that went undelivered" in host.cli("resend", session, delivered["id"], status=1).stderr
