from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.guard.rig import guarded_host, hog, keep_helper, runs
from tests.support.waiting import until


def test_what_the_guard_parks_is_in_the_inbox_and_is_unparked(open_page, device, tmp_path):
    with guarded_host(tmp_path / "guarded", session_memory_mb=60, helper_memory_mb=60) as host:
        keep_helper(host, "indexer", hog(90))
        session = host.run("claude", title="Greedy")
        for _ in range(3):
            host.send(session, runs(hog(90)))
            assert host.wait(session) == "stopped"
        until(lambda: host.get("/hosts")[0]["parked_helpers"])
        keep_helper(host, "indexer", hog(1))
        page = open_page(host, **device)
        page.goto("inbox")
        expect(page.get_by_role("article", name="Greedy")).to_contain_text("against a limit of 60")
        assert_accessible(page)
        button(page, "Unpark").click()
        expect(page.get_by_role("article", name="The helper indexer is parked")).to_have_count(0)

        page.goto(f"sessions/{session}")
        expect(button(page, "Parked")).to_be_visible()
        button(page, "Parked").click()
        page.get_by_label("Stop above memory (MB)").fill("500")
        assert_accessible(page)
        button(page, "Save and unpark").click()
        expect(button(page, "Parked")).to_have_count(0)
        assert host.get(f"/sessions/{session}/guard")["effective"]["memory_mb"] == 500
