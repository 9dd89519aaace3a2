"""What `stream` yields."""

from dataclasses import dataclass
from typing import Literal

from agent_runtime.run import Call, Run


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened in a run.

    `token` has `text`. `tool_started` and `tool_finished` have `call`, and come after its commit. `waiting` and
    `done` have `run`. A stream ends with `done`, or raises.
    """

    kind: Literal["started", "token", "tool_started", "tool_finished", "waiting", "done"]
    thread_id: str
    text: str = ""
    call: Call | None = None
    run: Run | None = None
