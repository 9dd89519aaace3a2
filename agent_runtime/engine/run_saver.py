"""The saver that a run's graph writes through: under the lease, and never past a call that is held up."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import WRITES_IDX_MAP, Checkpoint, CheckpointTuple
from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers import checkpoints
from agent_runtime.checkpointers.lease import Lease
from agent_runtime.checkpointers.saver import Checkpointer
from agent_runtime.checkpointers.threads import Thread
from agent_runtime.engine import failures
from agent_runtime.engine.control import Control


class RunSaver(Checkpointer):
    def __init__(self, lease: Lease, control: Control, model: BaseChatModel | None) -> None:
        super().__init__(lease.database)
        self.turn = lease.applied_turn  # The turn whose input the next checkpoint holds.
        self.heads: dict[str, str] = {}  # The newest checkpoint of each namespace that a graph has opened.
        self.on_step: Callable[[], None] = lambda: None
        self._lease = lease
        self._control = control
        self._model = model
        self._committed: set[str] = set()
        self._held: list[tuple[str, str, GraphBubbleUp]] = []

    def wait_for(self, checkpoint_id: str) -> None:
        """A task's id comes from its checkpoint's, so its calls can be found again only once that is committed."""
        self._control.wait_until(lambda: checkpoint_id in self._committed)

    def hold(self, task_ns: str, checkpoint_id: str, signal: GraphBubbleUp) -> None:
        """Save nothing more of a task whose call was held up.

        LangGraph's signals are `Exception`s. A node that catches one would go on as if the call had failed.
        """
        self._held.append((task_ns, checkpoint_id, signal))

    def begin_pass(self) -> None:
        self._held.clear()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        self.heads.setdefault(config["configurable"].get("checkpoint_ns", ""), "")
        with self._control.fatal_errors():
            found = super().get_tuple(config)
        if found:
            self._note(found.config["configurable"]["checkpoint_ns"], found.checkpoint["id"])
        return found

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        if any(task_id in task_ns or not task_ns for task_ns, _, _ in self._held):  # An unknown task may be any.
            writes = [write for write in writes if write[0] in WRITES_IDX_MAP]
        writes = [
            (channel, failures.without_secrets(repr(value), self._model) if isinstance(value, BaseException) else value)
            for channel, value in writes
        ]
        if writes:
            with self._control.fatal_errors():
                super().put_writes(config, writes, task_id, task_path)

    def _put(
        self, thread: Thread, ns: str, parent_id: str | None, checkpoint: Checkpoint, metadata: Mapping[str, Any]
    ) -> None:
        for task_ns, checkpoint_id, signal in self._held:
            if parent_id == checkpoint_id or (self.heads.get(ns) == parent_id and task_ns.startswith(ns)):
                raise signal
        try:
            checkpoints.put(
                thread, ns, parent_id, checkpoint, metadata, also=lambda c: self._lease.record_progress(c, self.turn)
            )
        except BaseException as error:
            self._control.abandon(error)  # Calls may be waiting for this checkpoint.
            raise
        if not ns:
            self.on_step()
        self._note(ns, checkpoint["id"])

    def _thread(self, thread_id: str) -> Thread:
        return self._lease if thread_id == self._lease.thread_id else super()._thread(thread_id)

    def _note(self, ns: str, checkpoint_id: str) -> None:
        self.heads[ns] = checkpoint_id
        self._committed.add(checkpoint_id)
        self._control.notify()
