import asyncio

import pytest

from agent_runtime import RunFailed
from agent_runtime.model import provider_errors
from tests.providers import standins


@pytest.fixture(autouse=True)
def _short_pauses_and_no_cloud(monkeypatch):
    monkeypatch.setattr(provider_errors, "_FIRST_PAUSE", 0.001)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture(params=standins.ALL)
def provider(request):
    with request.param() as running:
        yield running


@pytest.fixture(params=["plain", "streamed async"])
def turn(request):
    """`turn(agent, message)` gives the run, even one that failed."""

    async def read(agent, message):
        return [event async for event in agent.astream(message, thread_id="t")][-1].run

    def send(agent, message="Go"):
        try:
            if request.param == "plain":
                return agent.run(message, thread_id="t")
            return runner.run(read(agent, message))
        except RunFailed as failure:
            return failure.run

    with asyncio.Runner() as runner:
        yield send
