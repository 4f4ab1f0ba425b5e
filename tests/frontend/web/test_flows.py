"""The page against a real host, with the demo agent."""

import re

from playwright.sync_api import expect

from tests.frontend.web.driver import PHONE, button, composer, decide, expect_state, rows, send, start, words


def test_a_conversation_with_tools(page, host):
    start(page, host.project, "[[think Let me see]] [[todo Write it]] [[write notes.txt hello]] [[run make]]")
    expect(page.locator(".request .added")).to_have_text("+hello")
    expect(page.get_by_role("navigation")).to_contain_text("Needs you")
    decide(page, "once")
    expect(page.locator(".request")).to_contain_text("make")
    page.get_by_label("Reason for denying").fill("[[say Understood]]")
    page.keyboard.press("Enter")
    rows(page, "group").locator("summary").click()
    expect(rows(page, "request")).to_contain_text(["Allowed", "Denied"])
    expect(rows(page, "assistant").last).to_have_text("Understood")  # the demo hears a reason as its next prompt

    page.reload()
    expect(rows(page, "reasoning")).to_contain_text("Let me see")
    expect(rows(page, "plan")).to_contain_text("Write it")
    rows(page, "group").locator("summary").click()
    write = rows(page, "tool").first
    write.locator("summary").click()
    expect(write.locator("pre")).to_contain_text(["path: notes.txt", "+hello", "pretended to write"])


def test_queue_stop_resend_and_close(page, host):
    start(page, host.project, "[[say Begun]] [[sleep 600]]")
    expect(rows(page, "assistant")).to_have_text("Begun")
    send(page, "[[say Second]]")
    expect(page.get_by_role("list", name="Queued")).to_contain_text("[[say Second]]")

    button(page, "Stop").click()
    expect(rows(page, "turn")).to_contain_text("Stopped after")
    expect(rows(page, "assistant")).to_contain_text("Interrupted")
    expect(rows(page, "user").last).to_contain_text("This was not sent.")
    button(page, "Resend").click()
    expect(rows(page, "assistant").last).to_have_text("Second")
    page.reload()
    expect(rows(page, "user").nth(1)).to_contain_text("Sent again")
    expect(button(page, "Resend")).to_be_hidden()

    button(page, "Close").click()
    button(page, "Close session").click()
    expect_state(page, "Stopped")
    send(page, "[[say Back again]]")
    expect(rows(page, "assistant").last).to_have_text("Back again")


def test_a_killed_host_doubles_and_loses_nothing(page, host):
    start(page, host.project, "[[stream 300 10]] [[run make]]")
    expect(rows(page, "assistant")).to_contain_text("w5 ")
    host.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    composer(page).fill("[[say Typed while offline]]")
    composer(page).press("Enter")
    expect(page.get_by_text("Outrider cannot be reached.")).to_be_visible()

    host.start()
    decide(page, "once")
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    composer(page).press("Enter")
    expect(rows(page, "assistant")).to_have_text([words(300), re.compile("pretended"), "Typed while offline"])


def test_a_cut_connection_resumes_from_its_cursor(page, host):
    links, received = [], []

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda frame: (received.append(frame), socket.send(frame)))
        links.append(socket)

    page.route_web_socket("**/ws", relay)
    page.reload()
    start(page, host.project, "[[stream 150 10]]")
    expect(rows(page, "assistant")).to_contain_text("w5 ")
    links[-1].close()
    expect(rows(page, "turn")).to_be_visible()
    expect(rows(page, "assistant")).to_have_text(words(150))
    assert sum(b'"type":"snapshot"' in frame for frame in received) == 1


def test_a_send_whose_reply_was_lost_is_not_sent_twice(page, host):
    start(page, host.project, "[[say One]]")
    expect(rows(page, "turn")).to_have_count(1)

    def lose_every_sign_of_it(call):
        call.fetch(post_data={**call.request.post_data_json, "from_draft": False})
        call.abort()

    page.route("**/prompts", lose_every_sign_of_it, times=1)
    composer(page).fill("[[say Two]]")
    composer(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(composer(page)).to_have_value("[[say Two]]")

    composer(page).press("Enter")
    expect(composer(page)).to_have_value("")

    page.route("**/prompts", lambda call: (call.fetch(), call.abort()), times=1)
    send(page, "[[say Three]]")  # the emptied draft tells the page that this one arrived
    expect(rows(page, "assistant")).to_have_text(["One", "Two", "Three"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_hostile_text_stays_text(page, host):
    markup = "<img src=x onerror=alert(1)><script>alert(1)</script>"
    folder = host.project / "<img src=x>"
    folder.mkdir()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    links = f"[bad](javascript:alert(1)) [good]({host.url}/good) ![tracker]({host.url}/tracker.png) &lt;i&gt;"
    start(page, folder, f"{markup} [[say {markup}\n\n{links}\n\n```html\n{markup}\n```]] [[run {markup}]]")

    answer = rows(page, "assistant")
    expect(page.locator(".request")).to_contain_text(markup)
    expect(answer.locator("p")).to_have_text([markup, "bad good tracker <i>"])
    expect(answer.locator(".hljs-name").first).to_have_text("img")
    expect(answer.locator("pre")).to_have_text(markup)
    expect(answer.get_by_role("link")).to_have_text(["good", "tracker"])
    expect(answer.get_by_role("link").first).to_have_attribute("rel", re.compile("noopener noreferrer"))
    expect(page.get_by_role("navigation")).to_contain_text(folder.name)
    expect(page.locator("body").locator("img, script, i")).to_have_count(0)
    assert not [url for url in requested if url.endswith(("/tracker.png", "/x"))]


def test_the_form_completes_folders_and_explains_a_refusal(page, host):
    (host.project / "alpha").mkdir()
    page.locator("input[name=harness][value=demo]").check()
    folder = page.get_by_role("combobox", name="Folder")
    folder.fill(f"{host.project}/missing")
    page.get_by_role("textbox", name="Prompt").fill("[[say Kept]]")
    page.set_viewport_size({"width": 1440, "height": 500})
    button(page, "Start").evaluate("start => start.scrollIntoView(false)")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("missing")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.9)

    folder.fill(f"{host.project}/al")
    expect(page.get_by_role("option")).to_contain_text(["alpha/"])
    folder.press("ArrowDown")
    folder.press("Enter")
    button(page, "Start").click()
    expect(rows(page, "assistant")).to_have_text("Kept")

    page.go_back()
    expect(page.get_by_role("list", name="Recent folders")).to_contain_text("alpha")
    page.get_by_text("not installed").click()
    expect(page.locator(".hints dd").first).not_to_be_empty()


def test_a_phone_shows_one_view_at_a_time(open_page, host):
    page = open_page(**PHONE)
    start(page, host.project, f"[[say {'wide' * 80}]] [[run echo {'long' * 80}]]")
    expect(page.get_by_role("navigation")).to_be_hidden()
    for control in (page.locator("[data-decision=deny]"), button(page, "Stop"), page.locator(".status-bar")):
        expect(control).to_be_in_viewport(ratio=1)
    assert page.locator(".chat-viewport").evaluate("view => view.scrollWidth") == 375

    page.locator("[data-decision=once]").tap()
    expect_state(page, "Idle")
    page.get_by_role("link", name="Back to sessions").tap()
    expect(page.get_by_role("navigation")).to_contain_text("Idle")


def test_unknown_addresses_and_logging_out(page):
    page.goto("no/such/view")
    expect(page.get_by_role("heading", name="Nothing is here")).to_be_visible()
    page.goto("sessions/nonesuch")
    expect(page.get_by_text("This session cannot be shown")).to_be_visible()

    button(page, "More").click()
    page.get_by_role("menuitem", name="Log out").click()
    expect(page.get_by_text("outrider url")).to_be_visible()
    page.reload()
    expect(page.get_by_text("outrider url")).to_be_visible()


def test_an_invitation_says_that_the_bus_is_closed(page):
    page.get_by_role("link", name="Fleet").click()
    button(page, "Add a host").click()
    expect(page.get_by_role("dialog")).to_contain_text("--bus")
