import asyncio
import gc
import os
from contextlib import ExitStack
from itertools import count

import pytest

from tests.support import postgres as postgres_support
from tests.support.cli import Cli
from tests.support.clock import Clock
from tests.support.openai_server import OpenAIServer
from tests.support.processes import ROOT, wait_until
from tests.support.served import write_app
from tests.support.web import Web


def pytest_xdist_auto_num_workers():
    return min((os.cpu_count() or 1) + 1, 8)  # One more, since many tests wait for a process or a lease.


def pytest_collection_finish():
    gc.freeze()  # The libraries are loaded by now, and each full collection would walk them again.


def need(found, what):
    """Skip with a visible reason, which under CI is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture(autouse=True)
def _own_folder_and_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for name in list(os.environ):
        if name.startswith(
            (
                "OPENAI_",
                "LANGSMITH_",
                "LANGCHAIN_",
                "AGENT_RUNTIME_C",
                "AGENT_RUNTIME_D",
                "AGENT_RUNTIME_E",
                "AGENT_RUNTIME_J",
                "AGENT_RUNTIME_S",
                "AGENT_RUNTIME_T",
                "OTEL_",
                "FORCE_COLOR",
            )
        ):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres():
    need(postgres_support.binaries(), "Postgres (initdb)")
    with postgres_support.Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """An empty database of each kind."""
    return str(tmp_path / "runs.db") if request.param == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
def clock(db):
    return Clock(db)


@pytest.fixture(params=["sync", "async"])
def mode(request):
    return request.param


@pytest.fixture
def do(mode):
    """`do(agent, "run", ...)` calls `run` or `arun`."""

    def call(app, verb, *args, **options):
        if mode == "sync":
            return getattr(app, verb)(*args, **options)
        return asyncio.run(getattr(app, f"a{verb}")(*args, **options))

    return call


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def web():
    with Web() as running:
        yield running


@pytest.fixture
def worker(tmp_path):
    """`worker(db)` starts one, and returns its process once it is taking runs."""
    write_app(tmp_path)
    numbers = count()

    def start(db, *words, **variables):
        cli = Cli(tmp_path, f"{next(numbers)}-")
        cli.files[1].touch()
        process = cli.start("worker", "app.py", "--db", db, *words, **variables)
        stack.callback(lambda: (process.kill(), process.join()))
        wait_until(lambda: cli.files[1].read_text() or not process.is_alive())
        assert process.is_alive(), cli.files[2].read_text()
        process.log = cli.files[2].read_text
        return process

    with ExitStack() as stack:
        yield start
