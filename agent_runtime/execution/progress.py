"""What an execution tells its caller as it goes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from agent_runtime.checkpointers.runs.call_record import CallRecord


@dataclass(frozen=True, slots=True)
class Progress:
    kind: Literal["started", "token", "tool_started", "tool_finished"]
    text: str = ""
    call: CallRecord | None = None


Emit = Callable[[Progress], None]  # It may be called from any thread.
