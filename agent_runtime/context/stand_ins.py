"""What answers for tools and signals in a run that must not touch the world: a replay, or an evaluation."""

from dataclasses import dataclass
from typing import Any, Protocol

from langgraph.store.base import BaseStore

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.registry.calling.invocation import Invocation


class StandIns(Protocol):
    def runs_for_real(self, call: CallRecord, invocation: Invocation, /) -> bool: ...

    def answer(self, call: CallRecord, /) -> CallRecord:
        """The call as finished. One that is left as not run stops the run."""

    def why_stopped(self, call: CallRecord, /) -> str: ...

    def take_signal(self, name: str) -> dict[str, Any] | None:
        """How the recorded run's next wait for this signal ended."""


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """A run of an evaluation. Any run that it starts is a part of it, and is kept in its scratch database."""

    stand_ins: StandIns
    stores: dict[int, BaseStore]  # In place of each real one, by that one's id.
