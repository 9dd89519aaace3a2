"""Plain LangGraph programs, with plain tools, whose payments land in a ledger file."""

import operator
from pathlib import Path
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command

from agent_runtime.testing import ScriptedModel
from tests.support import processes

THREAD = {"configurable": {"thread_id": "t"}}
ASK = {"messages": [("user", "Pay them.")]}


class Log(TypedDict):
    log: Annotated[list, operator.add]


@tool
def pay(order: str, amount: int = 10) -> str:
    """Pay an order."""
    with Path("ledger").open("a") as ledger:
        ledger.write(f"{order}\n")
    if Path(f"die-{order}").exists():
        Path(f"die-{order}").unlink()
        processes.die()
    return f"paid {order} {amount}"


def paid():
    return Path("ledger").read_text().split() if Path("ledger").exists() else []


def paying(*orders):
    return [{"name": "pay", "args": {"order": order}} for order in orders]


def recap(messages):
    return "; ".join(message.text for message in messages if isinstance(message, ToolMessage))


def decide(*decisions):
    return Command(resume={"decisions": [{"type": one} if isinstance(one, str) else one for one in decisions]})


def asked(output):
    """The tool and arguments of each call that the one interrupt asks about."""
    (interrupt,) = output["__interrupt__"]
    return [(request["name"], request["args"]) for request in interrupt.value["action_requests"]]


def chain(*nodes, schema=Log):
    return StateGraph(schema).add_sequence([(f"n{at}", node) for at, node in enumerate(nodes)]).add_edge(START, "n0")


def loop(script, tools_node):
    model = ScriptedModel(script)
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", tools_node)
    return graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")


_SCRIPT = [paying("A"), paying("B"), recap]


def _middleware():
    class Paying(AgentMiddleware):
        tools = (pay,)

    return create_agent(ScriptedModel(_SCRIPT), middleware=[Paying()])


def _sub_agent():
    model = ScriptedModel(_SCRIPT)

    @tool
    def delegate(request: str) -> str:
        """Hand it to the clerk."""
        return create_agent(model, [pay]).invoke({"messages": [("user", request)]})["messages"][-1].text

    return create_agent(ScriptedModel([{"name": "delegate", "args": {"request": "Pay."}}, recap]), [delegate])


def _node():
    def both(state):
        return {"messages": [("ai", "; ".join(pay.invoke({"order": order}) for order in "AB"))]}

    return chain(both, schema=MessagesState)


def _functional():
    @task
    def one(order):
        return pay.invoke({"order": order})

    @entrypoint()
    def both(state):
        from langchain_core.messages import AIMessage

        return {"messages": [AIMessage("; ".join(one(order).result() for order in "AB"))]}

    return both


# Each pays A and then B, and its last message has both receipts.
WAYS = {
    "create_agent": lambda: create_agent(ScriptedModel(_SCRIPT), [pay]),
    "tool_node": lambda: loop(_SCRIPT, ToolNode([pay])),
    "with_fallbacks": lambda: loop(_SCRIPT, ToolNode([pay]).with_fallbacks([RunnableLambda(lambda state: state)])),
    "with_retry": lambda: loop(_SCRIPT, ToolNode([pay]).with_retry(wait_exponential_jitter=False)),
    "middleware": _middleware,
    "sub_agent": _sub_agent,
    "node": _node,
    "functional": _functional,
}
