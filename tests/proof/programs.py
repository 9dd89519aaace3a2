"""Programs for crash tests, right and wrong. Each is a function that makes its app, and writes to the ledger."""

import asyncio
import os
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypedDict

import httpx
from langchain.agents import create_agent
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from agent_runtime import Agent, Workflow, durable, sleep, wait_for_signal
from agent_runtime.registry import ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel

LEDGER = Path("ledger.txt")
PAY = {"name": "pay", "args": {"order": "7"}}


def write(line):
    with LEDGER.open("a") as ledger:
        ledger.write(f"{line}\n")


def lines():
    return LEDGER.read_text().splitlines()


def empty():
    LEDGER.write_text("")


def pay(order: str) -> str:
    """Pay."""
    write(f"paid {order}")
    return "paid"


def pay_with_key(order: str) -> str:
    write(f"paid {order} {current_call().idempotency_key}")
    return "paid"


def pay_once(order: str) -> str:
    if not any(current_call().idempotency_key in line for line in lines()):
        pay_with_key(order)
    return "paid"


def look_up(call, args):
    return "paid" if any(call.idempotency_key in line for line in lines()) else None


def payer(handler=pay, script=(PAY, "Paid."), **keys):
    return Agent(ScriptedModel(script), [{"name": "pay", "handler": handler, **keys}], checkpointer="real.db")


class State(TypedDict, total=False):
    order: str
    said: str


def chain(*nodes):
    return Workflow(StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__), checkpointer="real.db")


# Right.


def with_a_key():
    return payer(pay_once, on_crash="retry", approval={"count": 2})


def with_reconcile():
    return payer(pay_with_key, reconcile=look_up)


def side_by_side():
    async def pay_later(order: str) -> str:
        await asyncio.sleep(0.001)
        return pay_once(order)

    return payer(pay_later, [[PAY, {"name": "pay", "args": {"order": "8"}}], "Paid."], on_crash="retry")


def with_ids_and_times():
    def reserve() -> str:
        reservation = uuid.uuid4().hex
        write(f"{datetime.now(UTC).isoformat()} reserved {reservation}")
        return reservation

    def confirm(reservation: str) -> str:
        assert any(reservation in line for line in lines())
        write(f"{datetime.now(UTC).isoformat()} confirmed {reservation}")
        return reservation

    script = [
        {"name": "reserve"},
        lambda messages: {"name": "confirm", "args": {"reservation": messages[-1].text}},
        lambda messages: f"It is {messages[-1].text}.",
    ]
    return Agent(ScriptedModel(script), [reserve, confirm])


def of_langchain():
    return durable(create_agent(ScriptedModel([PAY, "Paid."]), [tool(pay)]), policies={"pay": {"approval": True}})


def functional():
    tools = ToolRegistry([{"name": "pay", "handler": pay_once, "on_crash": "retry"}])

    @task
    def settle(order):
        return tools.call("pay", {"order": order})

    @entrypoint()
    def flow(state):
        return [future.result() for future in [settle(state["order"]), settle("8")]]

    return durable(flow)


def with_waits():
    tools = ToolRegistry([{"name": "pay", "handler": pay_once, "on_crash": "retry"}])

    def wait(state):
        sleep(timedelta(days=3))
        return {"said": f"{wait_for_signal('delivered')} {interrupt('Which card?')}"}

    def settle(state):
        tools.call("pay", {"order": state["said"]})

    return chain(wait, settle)


def on_a_real_client():
    model = ChatOpenAI(model="stand-in", base_url=os.environ["MODEL_URL"], api_key="sk-test-0123456789")
    return Agent(model, [{"name": "pay", "handler": pay_once, "on_crash": "retry"}])


def on_a_server_that_is_not_there():
    model = ScriptedModel([PAY, "Paid."])
    return Agent(model, [pay], checkpointer=os.environ["REAL_DB"], notify=[lambda notice: write("notified")])


# Wrong.


def mails_in_a_node():
    def mail(state):
        write("mailed")
        return {"said": "done"}

    return chain(mail)


def mails_before_a_question():
    def ask(state):
        write("mailed")
        return {"said": interrupt("Go on?")}

    return chain(ask)


def retries_without_a_key():
    return payer(on_crash="retry")


def writes_though_read_only():
    return payer(read_only=True)


def reconcile_finds_nothing():
    return payer(pay_with_key, reconcile=lambda call, args: None)


def reconcile_always_finds():
    return payer(pay_with_key, reconcile=lambda call, args: "paid")


def reconcile_says_otherwise():
    tools = ToolRegistry(
        [{"name": "pay", "handler": pay_with_key, "reconcile": lambda call, args: look_up(call, args) and "found"}]
    )

    def settle(state):
        return {"said": tools.call("pay", {"order": "7"})}

    return chain(settle)


def sends_again_by_itself():
    def pay_over_http(order: str) -> str:
        for _ in range(3):
            try:
                return httpx.post(f"{os.environ['BANK_URL']}/pay", json={"order": order}).text
            except httpx.TransportError:
                continue
        raise RuntimeError("The bank is down.")

    return payer(pay_over_http)


def keeps_state_in_memory():
    tools, memory = ToolRegistry([{"name": "pay", "handler": pay_once, "on_crash": "retry"}]), {}

    def prepare(state):
        memory["order"] = state["order"]

    def settle(state):
        tools.call("pay", {"order": memory["order"]})

    return chain(prepare, settle)


def writes_as_it_loads():
    write("opened the day")
    return payer(pay_once, on_crash="retry")


def runs_as_it_loads():
    agent = payer()
    agent.run("Pay")
    return agent


def always_fails():
    def broken(state):
        raise KeyError("customer")

    return chain(broken)


def _orders_and_ships(remembered):
    def order() -> str:
        remembered["id"] = current_call().idempotency_key
        return pay_once("7")

    def ship() -> str:
        if not any("shipped" in line for line in lines()):
            write(f"shipped it with {remembered['id']}")
        return "shipped"

    tools = [{"handler": handler, "on_crash": "retry"} for handler in (order, ship)]
    return Agent(ScriptedModel([{"name": "order"}, {"name": "ship"}, "Done."]), tools)


def forgets_an_id():
    return _orders_and_ships({"id": None})


def makes_up_an_id():
    return _orders_and_ships({"id": uuid.uuid4().hex})


def changes_its_arguments():
    tools = ToolRegistry([{"name": "pay", "handler": pay_once, "on_crash": "retry"}])

    def settle(state):
        tools.call("pay", {"order": uuid.uuid4().hex})

    return chain(settle)
