import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import need
from tests.support.served import Served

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
