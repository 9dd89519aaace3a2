import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from agent_runtime.registry.definition.definition import wire_name
from tests.support import desk_app
from tests.support.ports import free_port
from tests.support.served import TOKENS, Served, call, ledger, steps

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script></textarea><b>bold</b>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def status(page):
    return expect(page.locator(".heading .tag").first)


def test_a_waiting_run_is_approved_and_seen_to_finish(served, visit):
    (stall := served.folder / "stall-watched").touch()
    thread = served.start(steps(call("pay", order="watched", amount=500)))
    page = visit(served, f"run?thread={thread}")

    press(page, "Approve")

    status(page).to_have_text("running")
    stall.unlink()
    status(page).to_have_text("completed")
    expect(page.locator(".story")).to_contain_text("Done: paid 500 for watched")
    expect(page.locator(".timeline")).to_contain_text("Waited for a person")
    assert (ledger(served.folder, "watched"), "token" in page.url) == ([("watched", 500)], False)


def test_a_call_in_doubt_is_resolved_after_the_server_dies_and_comes_back(tmp_path, visit):
    (tmp_path / "die-A").touch()
    port = free_port()
    with Served(tmp_path, "app.py", port=port) as served:
        page = visit(served, "inbox")
        expect(page.get_by_text("Nothing needs you.")).to_be_visible()
        with pytest.raises(httpx.TransportError):
            list(served.events(served.start(steps(call("pay", order="A")), thread_id="t")))
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")

    with Served(tmp_path, "app.py", port=port) as served:
        expect(page.locator("article")).to_contain_text(served.settled("t").calls[0].id)
        page.get_by_label("Your name").last.fill("night shift")
        page.get_by_text("Resolve…").click()
        page.get_by_label("Type JSON instead").check()
        page.get_by_label("The result that you found, as JSON").fill('{"receipt": 7}')
        press(page, "Resolve")

        expect(page.get_by_text("Nothing needs you.")).to_be_visible()
        run = served.settled("t")
    assert (run.output, run.decisions[0].by) == ('Done: {"receipt":7}', "night shift (operator)")
    assert ledger(tmp_path) == [("A", 1)]


def test_edits_rejections_and_answers_are_made_in_the_inbox_and_typing_survives_a_refresh(tmp_path, visit):
    with Served(tmp_path, "app.py") as served:
        at_once = [call("pay", order="A", amount=500), call("pay", order="B", amount=500), call("ask", question="Who?")]
        served.settled(served.start(steps(at_once), thread_id="t"))
        page = visit(served, "inbox")
        first, second = (page.locator("article", has=page.get_by_text(f'"{order}"', exact=True)) for order in "AB")
        page.get_by_label("Your answer", exact=True).fill("Nobody")

        first.get_by_text("Edit…").click()
        expect(first.get_by_role("button", name="Approve", exact=True)).to_be_hidden()
        first.get_by_label("amount", exact=True).fill("half")
        first.get_by_role("button", name="Approve as edited").click()
        expect(first.locator(".bad")).to_contain_text("amount")
        first.get_by_label("amount", exact=True).fill("9007199254740993")
        first.get_by_role("button", name="Approve as edited").click()
        expect(first.locator(".verdict")).to_contain_text("amount=9007199254740993")
        second.get_by_text("Reject…").click()
        second.get_by_label("A note").fill("Too much.")
        press(page, "Reject")
        expect(second.locator(".verdict")).to_contain_text("Rejected")
        press(page, "Answer")

        expect(page.get_by_text("Nothing needs you.")).to_be_visible()
        run = served.settled("t")
    assert ledger(tmp_path) == [("A", 9007199254740993)]
    assert "Their note: Too much." in run.output and '{"answer":"Nobody"}' in run.output


def test_a_tool_is_validated_and_run_from_its_form(served, visit):
    page = visit(served, "tools")
    page.get_by_role("link", name="echo").click()
    result = page.locator("#page output")

    page.get_by_label("times").fill("twice")
    press(page, "Validate")
    expect(result).to_contain_text("times must be a number")
    page.get_by_label("text *").fill("007")
    page.get_by_label("times").fill("2")
    press(page, "Add to tags")
    page.get_by_label("tags item").fill("a")
    press(page, "Validate")
    expect(result).to_contain_text('"case": "same"')
    page.get_by_label("case").select_option(label="upper")
    page.get_by_label("text *").fill("hi")
    press(page, "Run")
    expect(result.locator("pre")).to_have_text('{ "said": "HIHI", "tags": [ "a" ] }')

    page.goto(f"{served.url}#tool?name=pay")
    page.get_by_label("order").fill("formed")
    page.get_by_label("amount").fill("500")
    press(page, "Run")
    expect(result).to_contain_text("It needs approval, and has not run.")
    assert ledger(served.folder, "formed") == []


def test_markup_stays_text_on_every_page(served, visit):
    calls = (
        call("echo", text=MARKUP),
        [call("ask", question=MARKUP), call("pay", order=MARKUP, amount=500), call(MARKUP)],
    )
    served.settled(served.start(steps(*calls), thread_id=f'"{MARKUP}'))
    page = visit(served)

    def check(text=MARKUP):
        expect(page.locator("#page")).to_contain_text(text)
        assert page.locator("#page img, #page script, #page b:text-is('bold'), #page b:text-is('back')").count() == 0

    check("<img src=x")
    page.locator(".runs a", has_text="<img").first.click()
    check()
    page.get_by_role("link", name="Open in chat").click()
    check()
    page.goto(f"{served.url}#inbox")
    check()
    page.goto(f"{served.url}#run?thread={MARKUP}")
    check(f"no run with thread id '{MARKUP}'")
    page.goto(f"{served.url}#tool?name=echo")
    check("<b>back</b>")
    page.get_by_label("text *").fill(MARKUP)
    press(page, "Run")
    check()


def test_signing_in_chatting_and_approving_need_only_the_keyboard(served, visit):
    page = visit(served, role=None)
    keys = page.keyboard

    def tab_to(name, key="Tab"):
        for _ in range(40):
            keys.press(key)
            if page.evaluate("document.activeElement.textContent") == name:
                return keys.press("Enter")
        raise AssertionError(f"{name} cannot be reached")

    for token, shown in (("wrong", "not valid here"), (TOKENS["operator"], "Newest first")):
        expect(page.get_by_label("Token")).to_be_focused()
        keys.type(token)
        keys.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()
    tab_to("Chat", "Shift+Tab")
    for message, shown in (
        ("Hello", "You said: Hello"),
        (steps(call("pay", order="typed", amount=500)), "Approval needed"),
    ):
        expect(page.get_by_label("Message")).to_be_focused()
        expect(page.get_by_role("button", name="Send")).to_be_enabled()
        keys.insert_text(message)
        keys.press("Enter")
        expect(page.locator("#page")).to_contain_text(shown)
    tab_to("Approve")

    expect(page.locator(".story")).to_contain_text("Done: paid 500 for typed")
    expect(page.get_by_label("Message")).to_have_value("")


def test_no_page_is_wider_than_a_phone(served, visit):
    thread = served.start(
        steps(call("echo", text="x" * 500), call("pay", order="y" * 300, amount=500)), thread_id="z" * 200
    )
    served.settled(thread)
    page = visit(served)
    page.set_viewport_size({"width": 360, "height": 700})

    for where in ("inbox", "runs", f"run?thread={thread}", f"chat?thread={thread}", "tools", "tool?name=echo", "audit"):
        with page.expect_response(re.compile(f"console/{where.partition('?')[0]}\\?")):
            page.goto(f"{served.url}#{where}")
        expect(page.locator("#page h1")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, where


def test_runs_that_need_a_person_are_on_top_and_an_observer_gets_no_controls(tmp_path, visit):
    agent = desk_app.make(checkpointer="runs.db")
    with ThreadPoolExecutor(1) as pool:  # Away from the browser's event loop.
        pool.submit(agent.run, steps(call("ask", question="?")), thread_id="old").result()
    for number in range(52):
        agent.submit("later", thread_id=f"new {number}")

    with Served(tmp_path) as served:
        page = visit(served, role="observer")
        expect(page.locator(".runs a").first).to_contain_text('"ask"')
        page.get_by_role("link", name="Older runs").click()
        expect(page.locator(".runs .dim")).to_have_text([f"{thread} · desk" for thread in ("new 1", "new 0", "old")])
        page.locator(".runs a").last.click()
        expect(page.get_by_text("Deciding this needs the role operator.")).to_be_visible()
        expect(page.locator("#page button")).to_have_text(["Download JSON"])

        other = visit(served, role=None)  # A new tab is signed in by the first, and signs both out.
        press(other, "Sign out")
        expect(page.get_by_label("Token")).to_be_visible()


def test_a_chat_can_be_given_variables(served, visit):
    page = visit(served, "chat")
    page.get_by_text("Variables", exact=True).click()
    page.get_by_label("As a JSON object").fill('{"customer": "Bo"}')
    page.get_by_label("Message").fill(steps(call(wire_name("look/around"))))
    page.get_by_role("button", name="Send").click()

    expect(page.get_by_text(re.compile("Done: .*customer.*Bo"))).to_be_visible()
