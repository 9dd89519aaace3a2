"""An agent that refunds whatever its message lists."""

import json

from agent_runtime import Agent, Principal
from agent_runtime.testing import ScriptedModel

ANN, BOB, CAROL = (Principal(name, role="developer") for name in ("ann", "bob", "carol"))
BOSS = Principal("boss", role="admin")


def reply(messages):
    if messages[-1].type == "tool":
        return messages[-1].text
    return [{"name": "refund", "args": args} for args in json.loads(messages[-1].text)]


def refunds(*amounts, customer="c1"):
    return json.dumps([{"amount": amount, "customer": customer} for amount in amounts])


def shop(db, paid, *, name="agent", notify=None, **keys):
    def refund(amount=None, customer=None):
        paid.append(amount)
        return f"refunded {amount}"

    schema = {"type": "object", "properties": {"amount": {}, "customer": {}}}
    tool = {"name": "refund", "handler": refund, "inputSchema": schema, **keys}
    return Agent(ScriptedModel(reply), [tool], checkpointer=db, name=name, notify=notify)


def decide(app, action, by, value=None, thread="t"):
    return app.runs.decide(thread, app.runs.get(thread).pending[0].id, action, value=value, by=by)
