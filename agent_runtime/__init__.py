"""Run LangGraph agents that survive a crash, and never repeat a tool call silently."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agent_runtime import logs

if TYPE_CHECKING:
    from agent_runtime.agent import Agent
    from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread
    from agent_runtime.durability import durable
    from agent_runtime.errors import InvalidDecision
    from agent_runtime.events import Event
    from agent_runtime.notices.webhook import Webhook
    from agent_runtime.principals import Principal
    from agent_runtime.registry.calling.waits import sleep, wait_for_signal
    from agent_runtime.run import Run, RunFailed
    from agent_runtime.runs import Runs
    from agent_runtime.values import Call, Pending
    from agent_runtime.workflow import Workflow

__all__ = [
    "Agent",
    "Call",
    "Event",
    "InvalidDecision",
    "Pending",
    "Principal",
    "Run",
    "RunFailed",
    "Runs",
    "ThreadBusy",
    "UnknownThread",
    "Webhook",
    "Workflow",
    "durable",
    "sleep",
    "wait_for_signal",
]

# Imported when first used: the agent stack takes over a second to load, and most commands never need it.
_MODULES = {
    "Agent": ".agent",
    "Call": ".values",
    "Event": ".events",
    "InvalidDecision": ".errors",
    "Pending": ".values",
    "Principal": ".principals",
    "Run": ".run",
    "RunFailed": ".run",
    "Runs": ".runs",
    "ThreadBusy": ".checkpointers.errors",
    "UnknownThread": ".checkpointers.errors",
    "Webhook": ".notices.webhook",
    "Workflow": ".workflow",
    "durable": ".durability",
    "sleep": ".registry.calling.waits",
    "wait_for_signal": ".registry.calling.waits",
}

logs.set_up()


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
