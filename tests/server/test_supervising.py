"""What a supervisor sees and clicks, in Chromium, with the real model client and a bank on loopback."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.server.test_console import press, status
from tests.support import desk_app, openai_server
from tests.support.processes import wait_until
from tests.support.served import Served, call, ledger, steps

LOWEST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (colour, alpha = 1) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: alpha }).fillRect(0, 0, 1, 1);
    const linear = [...canvas.getImageData(0, 0, 1, 1).data].map((part) => part / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
  };
  let lowest = [21, ""];
  for (const node of document.querySelectorAll("body *")) {
    const hasText = [...node.childNodes].some((one) => one.nodeType === Node.TEXT_NODE && one.data.trim());
    if (!hasText || !node.checkVisibility() || node.closest(".bar, :disabled")) continue;
    const styles = [];
    for (let one = node; one; one = one.parentElement) styles.unshift(getComputedStyle(one));
    const behind = styles.map((style) => paint(style.backgroundColor)).at(-1);
    const text = paint(styles.at(-1).color, styles.reduce((alpha, style) => alpha * style.opacity, 1));
    const ratio = Math.max(behind, text) / Math.min(behind, text);
    if (ratio < lowest[0]) lowest = [ratio, node.outerHTML.slice(0, 200)];
  }
  return lowest;
}"""


@pytest.fixture
def shop(tmp_path, server, web):
    (tmp_path / "app.py").write_text("from tests.support.refunds_app import make\n\nagent = make()\n")
    (tmp_path / "model-url").write_text(server.url)
    (tmp_path / "bank-url").write_text(web.url)
    with Served(tmp_path, "app.py") as served:

        def asks(tool, message="Please help.", thread_id="t", **args):
            server.script = [openai_server.calls(openai_server.call(tool, json.dumps(args))), "Done."]
            server.requests.clear()
            return served.settled(served.start(message, thread_id=thread_id))

        def told(thread_id="t"):
            wait_until(lambda: served.runs.get(thread_id).status == "completed")
            return server.requests[-1]["messages"][-1]["content"]

        served.asks, served.told = asks, told
        served.paid = lambda: [json.loads(request.body)["amount"] for request in web.requests]
        yield served


def in_the_background(work):
    with ThreadPoolExecutor(1) as pool:  # Away from the browser's event loop.
        return pool.submit(work).result()


def test_a_card_that_another_person_decides_stays_where_it_is_with_what_was_typed(shop, visit):
    small = shop.asks("refund", "Refund the mug.", "small", order="7", amount=15)
    shop.asks("refund", thread_id="large", order="8", amount=5000)
    page = visit(shop, "inbox")
    first, second = page.locator("article").first, page.locator("article").last
    expect(first).to_contain_text("Refund the mug.")
    first.get_by_text("Reject…").click()
    first.get_by_label("A note").fill("Half typed")
    aimed_at, place = first.get_by_role("button", name="Reject", exact=True).bounding_box(), second.bounding_box()

    shop.decide(small, "approve", by="Bo")

    expect(first.locator(".verdict")).to_contain_text("Approved by Bo")
    page.mouse.click(aimed_at["x"] + 5, aimed_at["y"] + 5)
    expect(first.get_by_label("A note")).to_have_value("Half typed")
    assert (second.bounding_box(), shop.told("small"), shop.paid()) == (place, "refunded", [15])
    second.get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator("#said")).to_contain_text('Approved refund(order="8", amount=5000')


@pytest.mark.parametrize("where", ["chat", "run"])
def test_a_second_click_does_not_land_on_the_next_call_of_the_same_run(served, visit, where):
    order = f"twice in {where}"
    thread = served.start(steps([call("pay", order=order, amount=amount) for amount in (101, 900)]))
    first, second = (one.args["amount"] for one in served.settled(thread).pending)  # Either may begin to wait first.
    page = visit(served, f"{where}?thread={thread}")
    expect(page.locator("article")).to_have_count(2)
    box = page.get_by_role("button", name="Approve", exact=True).first.bounding_box()
    aim = box["x"] + 5, box["y"] + box["height"] - 3

    page.mouse.click(*aim)
    expect(page.locator(".verdict").first).to_contain_text("Approved")
    expect(page.locator(".story")).to_contain_text(f"paid {first}")
    page.mouse.click(*aim)

    expect(page.locator("article")).to_have_count(2)
    assert ([one.args["amount"] for one in served.settled(thread).pending], ledger(served.folder, order)) == (
        [second],
        [(order, first)],
    )


def test_calls_that_the_middleware_asks_about_have_fields_and_show_as_rejected(tmp_path, visit):
    (tmp_path / "app.py").write_text(
        "from langchain.agents.middleware import HumanInTheLoopMiddleware\nfrom tests.support.desk_app import make\n"
        "agent = make(middleware=[HumanInTheLoopMiddleware({'pay': True})])\n"
    )
    with Served(tmp_path, "app.py") as served:
        served.settled(served.start(steps([call("pay", order=order, amount=5) for order in "AB"]), thread_id="t"))
        page = visit(served, "run?thread=t")
        first, second = page.locator("article").first, page.locator("article").last

        second.get_by_text("Reject…").click()
        press(page, "Reject")
        expect(second.locator(".verdict")).to_contain_text("Rejected")
        first.get_by_text("Edit…").click()
        first.locator("textarea.grows").fill("007")
        press(page, "Approve as edited")

        expect(page.locator(".story .tag")).to_have_text(["completed", "rejected"])
        assert ledger(tmp_path) == [("007", 5)]


def test_the_inbox_is_in_the_order_in_which_runs_began_to_wait(served, visit):
    served.settled(served.start("Hello", thread_id="made first"))
    for thread in ("made second", "made first"):
        served.settled(served.start(steps(call("ask", question="In what order?")), thread_id=thread))

    cards = visit(served, "inbox").locator("article", has_text="In what order?")

    expect(cards).to_contain_text(["made second", "made first"])


def test_the_model_is_told_of_an_edit_and_the_page_says_who_made_it(shop, visit):
    lines = [{"item": "mug", "price": "9.90"}, {"item": "cup", "price": 4}]
    shop.asks("ship", to={"city": "Berlin", "zip": "10115"}, lines=lines, on="2030-01-02", note="\nring\r\n")
    page = visit(shop, "run?thread=t")
    page.get_by_text("Edit…").click()

    page.get_by_label("zip *").fill("01067")
    page.get_by_role("button", name="Remove").last.click()
    press(page, "Add to lines")
    page.get_by_label("item *").last.fill("1e3")
    page.get_by_label("price *").last.fill("12,50")
    press(page, "Approve as edited")
    expect(page.locator("article .bad")).to_contain_text("price must be a number")
    page.get_by_label("price *").last.fill("12345678901234567.10")
    page.get_by_label("on *").fill("2030-02-03")
    page.locator("select").select_option(label="courier")
    press(page, "Approve as edited")

    told = shop.told()
    assert "Berlin 01067 [('mug', '9.90'), ('1e3', '12345678901234567.10')] 2030-02-03 courier '\\nring\\r\\n'" in told
    assert told.startswith("[A person changed the arguments")
    expect(page.locator(".story")).to_contain_text(re.compile("Edited, and approved by operator. Asked for.*10115"))
    expect(page.locator("[data-key='Audit trail']")).to_contain_text(re.compile("edit ship.*10115.* to .*01067"))


def test_a_number_that_would_be_rounded_is_refused_and_a_rejection_reaches_the_model(shop, visit):
    shop.asks("refund", order="7", amount=15)
    page = visit(shop, "inbox")
    page.get_by_text("Edit…").click()
    page.get_by_label("amount *").fill("12345678901234567.10")
    press(page, "Approve as edited")
    expect(page.locator("article .bad")).to_contain_text("cannot be kept exactly")

    page.get_by_text("Reject…").click()
    page.get_by_label("A note").fill("0.10")
    press(page, "Reject")

    assert (shop.told().endswith("so it was not run. Their note: 0.10"), shop.paid()) == (True, [])


@pytest.mark.parametrize("receipt", ["71523e04", "[Stripe] re_3Nx", None])
def test_a_receipt_stays_as_typed_and_a_retry_has_the_same_key(shop, visit, web, receipt):
    web.answer = lambda request: (504 if len(web.requests) == 1 else 200, {}, {})
    shop.decide(shop.asks("refund", order="7", amount=15), "approve")
    page = visit(shop, "inbox")

    page.get_by_text("Resolve…" if receipt else "Retry…").click()
    if receipt:
        page.get_by_label("It did happen. The result that you found", exact=True).fill(receipt)
    press(page, "Resolve" if receipt else "Retry")

    assert shop.told() == (receipt or "refunded")
    key = shop.runs.get("t").calls[0].idempotency_key
    assert [request.headers["Idempotency-Key"] for request in web.requests] == [key] * (1 if receipt else 2)


@pytest.mark.parametrize(
    ("kind", "typed", "heard"),
    [("text", "10115", "'10115'"), ("integer", "10115", "10115"), ("boolean", None, "False")],
)
def test_an_answer_is_what_its_schema_asks_for_and_stays_in_the_chat(shop, visit, kind, typed, heard):
    shop.asks("ask", question="Which code?", kind=kind)
    page = visit(shop, "chat?thread=t")

    if typed:
        page.get_by_label("Your answer", exact=True).fill(typed)
    press(page, "Answer" if typed else "No")

    assert shop.told() == heard
    expect(page.locator(".chat .note")).to_have_text(f"Which code?Answered by operator: {typed or 'No'}")
    expect(page.locator(".chat")).not_to_contain_text("attempts")


def test_a_fork_and_its_source_each_warn_of_the_other(shop, visit):
    shop.asks("refund", order="7", amount=15)
    page = visit(shop, "run?thread=t")
    page.get_by_text("Fork…").click()
    press(page, "Fork")
    expect(page.get_by_text("This is a fork")).to_be_visible()

    press(page, "Resume")

    expect(page.locator("article")).to_contain_text("Its source t also waits to make this same call.")
    press(page, "Approve")
    status(page).to_have_text("completed")
    page.goto(f"{shop.url}#run?thread=t")
    expect(page.locator("article")).to_contain_text("has already made this same call")
    page.get_by_text("Cancel…").click()
    assert shop.runs.get("t").status == "waiting"
    press(page, "Cancel run")
    expect(page.locator(".verdict")).to_contain_text("Withdrawn")


def test_a_run_whose_refund_failed_says_so(shop, visit, web):
    web.answer = lambda request: (402, {}, {})
    shop.decide(shop.asks("refund", order="7", amount=15), "approve")
    shop.told()

    expect(visit(shop).locator(".runs .tag:not(.good)")).to_have_text(["completed", "1 call failed"])


def test_a_second_click_runs_nothing_and_what_a_form_says_stays_true(served, visit):
    page = visit(served, "tool?name=pay")
    result = page.locator("#page output")
    page.get_by_label("Type JSON instead").check()
    expect(page.get_by_label("order *")).to_be_hidden()
    page.get_by_label("All arguments").fill('{"order": "never"}')
    page.get_by_label("Type JSON instead").click()
    expect(page.get_by_text("is not carried over")).to_be_visible()
    page.get_by_label("Type JSON instead").uncheck()
    page.get_by_label("order *").fill("clicked")
    press(page, "Validate")
    expect(result).to_contain_text("Valid.")
    page.get_by_label("amount").fill("2")
    expect(result).to_be_empty()

    for _ in range(2):
        with page.expect_response(re.compile("console/call")):
            press(page, "Run")
        expect(result).to_contain_text("It returned this.")
    assert ledger(served.folder, "clicked") == [("clicked", 2)]
    press(page, "Run it again")
    wait_until(lambda: page.wait_for_timeout(10) or len(ledger(served.folder, "clicked")) == 2)

    expect(result).to_contain_text("It returned this.")
    page.get_by_label("amount").fill("500")
    press(page, "Run")
    expect(result).to_contain_text("has not run")
    served.decide(served.runs.list(name="desk.tools", limit=1)[0], "approve")
    expect(result).to_contain_text("paid 500 for clicked")


def test_signing_out_reaches_a_tab_that_is_away(served, visit):
    away, here = visit(served, "inbox"), visit(served)
    expect(away.locator("#page h1")).to_have_text("Inbox")
    away.goto(f"{served.url}api/health")

    press(here, "Sign out")
    away.go_back()

    for page in (away, here):
        expect(page.get_by_label("Token")).to_be_visible()
        expect(page.locator("#page")).to_be_empty()
        assert "secret" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_runs_are_counted_found_and_returned_to(tmp_path, visit):
    agent = desk_app.make(checkpointer="runs.db")

    def fill():
        agent.run("Hello", thread_id="fails last")
        for number in range(7):
            with pytest.raises(Exception, match="failed"):
                agent.run("[not json", thread_id=f"fails {number}" if number < 6 else "fails last")
        agent.run(steps([call("pay", order=f"o{number}", amount=500) for number in range(212)]), thread_id="many")
        for number in range(40):
            agent.submit(f"Refund ORD-{number} for Priya", labels={"order": str(number)})
        agent.schedule("nightly", "@daily", "Sum up the day.")

    in_the_background(fill)
    with Served(tmp_path) as served:
        page = visit(served)
        expect(page.locator("#waiting")).to_have_text("212")
        expect(page.get_by_role("link", name="212 things to decide")).to_be_visible()
        expect(page.locator(".runs .about").first).to_contain_text(re.compile("Approve pay.*amount=500.*211 more"))
        expect(page.locator("div", has=page.get_by_text("7 failed runs")).last.locator("li").first).to_contain_text(
            "fails last"
        )

        (far_down := page.get_by_role("link", name="Refund ORD-3 for")).scroll_into_view_if_needed()
        top = page.evaluate("scrollY")
        far_down.click()
        expect(page.locator("h1").last).to_contain_text("ORD-3")
        page.go_back()
        expect(far_down).to_be_in_viewport()
        assert page.evaluate("scrollY") == top > 0

        tomorrow = str(date.today() + timedelta(2))
        for fields, found in (
            ({"Words": "ord-7 priya"}, ["Refund ORD-7 for Priya"]),
            ({"Words": "", "Label": "order=8", "App": "desk"}, ["Refund ORD-8 for Priya"]),
            ({"From": tomorrow}, []),
            ({"From": "", "To": tomorrow}, ["Refund ORD-8 for Priya"]),
            ({"Label": "", "Words": "fails last"}, ["Hello"]),
        ):
            for label, text in fields.items():
                page.get_by_label(label, exact=True).fill(text)
            with page.expect_response(re.compile("console/runs.*seen=$")):
                press(page, "Search")
            expect(page.locator("#page h1")).to_be_visible()
            expect(page.locator(".runs a")).to_have_text(found)

        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            for where, shown in (
                ("runs", "Need a person"),
                ("inbox", "112 more appear here"),
                ("run?thread=fails last", "Audit trail"),
                ("schedules", "Sum up the day."),
                ("audit", "nightly"),
            ):
                page.goto(f"{served.url}#{where}")
                expect(page.locator("#page")).to_contain_text(shown)
                ratio, node = page.evaluate(LOWEST_CONTRAST)
                assert ratio >= 4.5, (scheme, where, node)


def test_an_answer_is_shown_whole_as_markdown_that_fetches_nothing(shop, server, visit):
    traps = "<b>raw</b> ![x](http://127.0.0.1:9/x.png) [bad](javascript:alert(1)) [ours](#token=x)"
    server.script = [f"**Bold**\n\n| a |\n|--:|\n| 1 |\n\n{traps}\n\n" + "A line.\n\n" * 3000 + "The end."]
    shop.settled(shop.start("Tell me.", thread_id="t"))

    for where in ("chat", "run"):
        prose = visit(shop, f"{where}?thread=t").locator(".prose")
        expect(prose.get_by_text("The end.")).to_be_visible()
        expect(prose.locator("strong, td")).to_have_text(["Bold", "1"])
        expect(prose.locator("img, b, a:not([href^='http'])")).to_have_count(0)


def test_typing_goes_on_after_enter_and_a_draft_and_a_stop_are_kept(tmp_path, visit):
    with Served(tmp_path, "app.py") as served:
        (stall := tmp_path / "stall-A").touch()
        page = visit(served, "chat")
        page.get_by_label("Message").fill(steps(call("pay", order="A")))
        page.keyboard.press("Enter")
        page.keyboard.type("And another thing", delay=20)
        expect(page.locator(".chat")).to_contain_text("running")

        press(page, "Stop")
        expect(page.get_by_text("Stopping.")).to_be_visible()
        stall.unlink()
        status(page).to_have_text("stopped")
        page.get_by_role("link", name="New chat").click()
        expect(page.get_by_label("Message")).to_have_value("")
        page.locator(".runs a").click()
        expect(page.get_by_label("Message")).to_have_value("And another thing")
        press(page, "Send")

        expect(page.locator(".chat > div")).to_contain_text(["This turn stopped.", "You said: And another thing"])


def test_a_reply_that_is_being_written_has_its_first_word_and_nothing_of_a_broken_try(shop, server, visit, monkeypatch):
    may_end, sent = threading.Event(), []

    def stream(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream")
        handler.send_header("Connection", "close")
        handler.end_headers()
        for word in ("First ", "words") if sent else ("Broken ", "try"):
            chunk = {"choices": [{"index": 0, "delta": {"role": "assistant", "content": word}}]}
            handler.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        handler.wfile.flush()
        sent.append(True)
        if len(sent) > 1:
            may_end.wait(60)

    monkeypatch.setattr(openai_server._Handler, "do_POST", stream)
    shop.start("Tell me.", thread_id="t")
    wait_until(lambda: len(sent) == 2)
    try:
        expect(visit(shop, "chat?thread=t").locator(".typing")).to_have_text("First words")
    finally:
        may_end.set()


def test_a_reply_that_is_saved_is_no_longer_shown_as_being_written(tmp_path):
    (tmp_path / "app.py").write_text(
        "from langgraph.graph import START, MessagesState, StateGraph\n"
        "from agent_runtime.testing import ScriptedModel\n"
        "from tests.support.served_graphs import hold\n"
        "def answer(state): return {'messages': [ScriptedModel(['Hello there']).invoke('Hi')]}\n"
        "def linger(state): hold('end')\n"
        "graph = StateGraph(MessagesState).add_sequence([answer, linger]).add_edge(START, 'answer')\n"
    )
    (tmp_path / "hold-end").touch()
    with Served(tmp_path, "app.py") as served:
        served.start({"messages": []}, thread_id="t")
        wait_until((tmp_path / "held-end").exists)

        def chat():
            return served.http.get(f"{served.url}console/chat?thread=t", headers=served.headers("admin")).json()

        wait_until(lambda: "Hello there" in chat()["page"]["html"])
        typing = chat()["typing"]
        (tmp_path / "hold-end").unlink()

    assert typing == ""


def test_a_workflows_tools_are_listed(tmp_path, visit):
    (tmp_path / "app.py").write_text(
        "from tests.support.desk_app import tools\nfrom tests.waits.programs import workflow\n"
        "app = workflow(None, lambda: tools.call('echo', {'text': 'a'}))\n"
    )
    with Served(tmp_path, "app.py") as served:
        expect(visit(served, "tools").locator("section")).to_contain_text("Pay for an order.")
