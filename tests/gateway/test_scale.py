"""What concerns a whole host must not wake each of its sessions."""

REPEATS = 10


def test_the_inbox_and_new_budgets_leave_a_session_at_rest_alone(stand_in_host):
    host = stand_in_host
    session = host.run("claude", "python say('First')")
    assert host.wait(session) == "idle"

    def handled():
        return host.get("/actors/detail", address=f"local/session/{session}")["actor"]["handled"]

    before = handled()
    for tokens in range(REPEATS):
        host.api.put("/budgets", json={"scope": "day", "zone": "UTC", "tokens": 1_000 + tokens}).raise_for_status()
        assert [entry["preview"] for entry in host.get("/inbox")] == ["First"]
    assert handled() - before < REPEATS / 2  # the end of its turn may leave a message or two

    host.send(session, "python say('Second')")
    host.wait(session)
    assert [entry["preview"] for entry in host.get("/inbox")] == ["Second"]
