"""What an execution tells its caller as it goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from agent_runtime.checkpointers.runs.call_record import CallRecord


@dataclass(frozen=True, slots=True)
class Progress:
    kind: Literal["started", "token", "tool_started", "tool_finished", "custom", "chunk"]
    text: str = ""
    call: CallRecord | None = None
    data: Any = None
    agent: str | None = None  # The sub-agent that it comes from.
    reply_id: str | None = None


Emit = Callable[[Progress], None]  # It may be called from any thread.


class SubAgents:
    """Their names, by the namespaces of their graphs."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, ...], str] = {}

    def name_of(self, namespace: Sequence[str], own_name: str | None = None) -> str | None:
        """Its own name if that has been seen, or else that of the node that runs it. None for the root graph."""
        nodes = [part.partition(":")[0] for part in namespace if ":" in part]
        if not nodes:
            return None
        if own_name:
            self._names[tuple(namespace)] = own_name
        return self._names.get(tuple(namespace), nodes[-1])
