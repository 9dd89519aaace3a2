import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import need
from tests.support.served import TOKENS, Served

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server for the tests that can share one. Each uses threads and orders of its own."""
    with Served(tmp_path_factory.mktemp("served"), "app.py") as running:
        yield running
        assert "Traceback" not in running.log()


@pytest.fixture(scope="module")
def browser():
    program = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """`visit(served, "inbox")` signs in by a link, and opens that page. No page may raise or ask another site."""
    context, faults, homes = browser.new_context(), [], []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: faults.append(dialog.message))
    context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    context.on("request", lambda sent: sent.url.startswith((*homes, "blob:")) or faults.append(sent.url))

    def opened(served, where="runs", role="operator"):
        homes.append(served.url)
        page = context.new_page()
        page.goto(f"{served.url}#token={TOKENS[role]}" if role else served.url)
        if role:
            expect(page.locator("#role")).to_have_text(role)
            page.goto(f"{served.url}#{where}")
        return page

    yield opened
    context.close()
    assert faults == []
