"""langgraph-supervisor and langgraph-swarm. In each, A and B are paid in the first turn, and C in the second."""

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, ToolMessage
from langgraph_supervisor import create_supervisor
from langgraph_swarm import create_handoff_tool, create_swarm

from agent_runtime import durable
from agent_runtime.testing import ScriptedModel
from tests.others.programs.shop import call, pay


def _model(replies):
    """Agents share one conversation, so each goes by the last message rather than by its place in a script."""

    def reply(messages):
        last = messages[-1]
        if isinstance(last, ToolMessage) and last.name == "pay":
            return replies[f"paid {last.text[-1]}"]
        if isinstance(last, HumanMessage):
            return replies[last.text]
        return replies["handed"](messages)

    return ScriptedModel(reply)


def _has_paid(order, messages):
    return any(message.name == "pay" and message.text.endswith(order) for message in messages)


def supervisor(db):
    def directs(messages):
        if not _has_paid("B", messages):
            return call("transfer_to_bob")
        return "All paid."

    def pays_next(messages):
        return call("pay", order="C" if _has_paid("A", messages) else "A")

    ann = _model({"handed": pays_next, "paid A": "A is paid.", "paid C": "C is paid."})
    bob = _model({"handed": lambda messages: call("pay", order="B"), "paid B": "B is paid."})
    boss = _model({"A B": call("transfer_to_ann"), "C": call("transfer_to_ann"), "handed": directs})
    agents = [create_agent(ann, [pay], name="ann"), create_agent(bob, [pay], name="bob")]
    team = create_supervisor(agents, model=boss, output_mode="full_history")
    return durable(team.compile(), checkpointer=db)


def swarm(db):
    def agent(name, hands_to, replies):
        return create_agent(_model(replies), [pay, create_handoff_tool(agent_name=hands_to)], name=name)

    agents = [
        agent("desk", "ann", {"A B": call("transfer_to_ann")}),
        agent("ann", "bob", {"handed": lambda messages: call("pay", order="A"), "paid A": call("transfer_to_bob")}),
        agent(
            "bob",
            "desk",
            {
                "handed": lambda messages: call("pay", order="B"),
                "paid B": "All paid.",
                "C": call("pay", order="C"),
                "paid C": "All paid.",
            },
        ),
    ]
    return durable(create_swarm(agents, default_active_agent="desk").compile(), checkpointer=db)
