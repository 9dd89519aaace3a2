"""ag-ui-langgraph serves a durable graph, to a client that knows only the AG-UI protocol."""

import json
import signal
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.others.program import APPROVE, paid, respond
from tests.support.processes import wait_until


class Client:
    """Like a front end, it sends the whole conversation each time, and takes over the server's snapshots of it."""

    def __init__(self, program):
        self.program, self.messages, self.events = program, [], []

    @contextmanager
    def server(self):
        Path("port").unlink(missing_ok=True)
        with self.program.process("serve") as wait:
            wait_until(Path("port").exists)
            yield wait

    def say(self, text):
        self.messages.append({"id": uuid.uuid4().hex, "role": "user", "content": text})
        self.run()

    def decide(self, decision):
        self.run(
            resume=[{"interruptId": self.interrupt["id"], "status": "resolved", "payload": {"decisions": [decision]}}]
        )

    def run(self, **more):
        body = {"threadId": "t", "runId": uuid.uuid4().hex, "messages": self.messages, **more}
        body |= {"state": {}, "tools": [], "context": [], "forwardedProps": {}}
        url, self.events = f"http://127.0.0.1:{Path('port').read_text()}/", []
        with httpx.stream("POST", url, json=body, timeout=60, trust_env=False, verify=False) as reply:
            reply.raise_for_status()
            for line in filter(None, reply.iter_lines()):
                self.events.append(json.loads(line.removeprefix("data: ")))
                if self.events[-1]["type"] == "MESSAGES_SNAPSHOT":
                    self.messages = self.events[-1]["messages"]
        assert self.events[-1]["type"] == "RUN_FINISHED", self.events[-1]

    @property
    def interrupt(self):
        (interrupt,) = self.events[-1]["outcome"]["interrupts"]
        return interrupt

    @property
    def request(self):
        (request,) = self.interrupt["metadata"]["langgraph"]["raw"]["action_requests"]
        return request

    @property
    def answer(self):
        return "".join(event["delta"] for event in self.events if event["type"] == "TEXT_MESSAGE_CONTENT")


@pytest.fixture
def client(program):
    return Client(program("served.cashier"))


def test_a_run_reaches_the_client_as_the_protocols_events(client):
    with client.server():
        client.say("Pay A")

    kinds = [event["type"] for event in client.events]
    assert [kind for kind in dict.fromkeys(kinds) if kind.startswith(("RUN", "TOOL", "TEXT"))] == [
        "RUN_STARTED",
        *(f"TOOL_CALL_{part}" for part in ("START", "END", "RESULT")),  # No ARGS, as they came in the first chunk.
        *(f"TEXT_MESSAGE_{part}" for part in ("START", "CONTENT", "END")),
        "RUN_FINISHED",
    ]
    assert kinds.count("TOOL_CALL_RESULT") == 1
    assert client.answer == "Result: paid A" and paid() == ["A"]
    seen = client.program.step("look")
    assert seen.statuses == [("pay", "completed")] and seen.status == "completed"
    assert [text for _, text in seen.messages] == [message.get("content", "") for message in client.messages]


def test_an_approval_is_an_interrupt_that_outlives_the_server(client):
    with client.server():
        client.say("Pay BIG")
        asked = client.interrupt
    assert "needs approval" in client.request["description"] and paid() == []

    with client.server():
        client.run()
        assert client.interrupt == asked
        client.decide(APPROVE)

    assert client.answer == "Result: paid BIG" and paid() == ["BIG"]


def _server_dies_paying_a(client):
    Path("die-A").touch()
    with client.server() as wait:
        with pytest.raises(httpx.TransportError):
            client.say("Pay A")
        assert wait() == -signal.SIGKILL


@pytest.mark.parametrize(("again", "statuses"), [("resume", ["completed"]), ("ask", ["unknown", "completed"])])
def test_a_payment_that_the_server_died_in_reaches_the_client_as_a_doubt(client, again, statuses):
    _server_dies_paying_a(client)

    with client.server():
        if again == "resume":  # The protocol has no empty input, and a crashed run takes any resume for one.
            client.run(resume=[{"interruptId": "none", "status": "resolved", "payload": {"decisions": [APPROVE]}}])
        else:
            client.say("Please pay A")
        assert client.request["args"] == {"order": "A"} and "in doubt" in client.request["description"]
        client.decide(respond("found A"))

    assert client.answer == "Result: found A" and paid() == ["A"]
    seen = client.program.step("look")
    assert seen.status == "completed" and seen.messages[-1] == ["ai", "Result: found A"]
    assert seen.statuses == [("pay", status) for status in statuses]


def test_the_same_request_sent_again_is_a_new_turn_whose_model_hears_that_the_outcome_is_unknown(client):
    _server_dies_paying_a(client)

    with client.server():
        client.run()

    assert "Outcome unknown" in client.answer and paid() == ["A"]
    assert [message["role"] for message in client.messages] == ["user", "assistant", "tool", "assistant"]


@pytest.mark.parametrize(("decision", "ledger"), [(respond("paid A"), "A"), (APPROVE, "AA")])
def test_a_regenerate_asks_before_it_pays_again(client, decision, ledger):
    with client.server():
        client.say("Pay A")
        client.messages = [client.messages[0] | {"content": "Kindly pay A"}]
        client.run()
        assert client.request["args"] == {"order": "A"} and paid() == ["A"]
        client.decide(decision)

    assert client.answer == "Result: paid A" and paid() == list(ledger)
    assert [message["role"] for message in client.messages] == ["user", "assistant", "tool", "assistant"]
