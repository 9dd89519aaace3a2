"""The saver that a run's graph writes through: under the lease, and never past a call that is held up."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import WRITES_IDX_MAP, CheckpointTuple
from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.graph.checkpoints import Point, Writes
from agent_runtime.checkpointers.graph.threads import Thread
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.saver import Checkpointer
from agent_runtime.compat.running_task import SENDS
from agent_runtime.context import failures
from agent_runtime.context.control import Control
from agent_runtime.context.program import Program
from agent_runtime.errors import Abandoned
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.calling.flags import Flag

_NOT_STATE = ("branch:", "join:", "__")
_NOT_A_RESULT = ("__return__", "__error")  # What a functional task returns comes in mid-step.


class RunSaver(Checkpointer):
    def __init__(self, lease: Lease, control: Control, program: Program) -> None:
        super().__init__(lease.database)
        self.turn = lease.applied_turn  # The turn whose input the next checkpoint holds.
        self.heads: dict[str, str] = {}  # The newest checkpoint of each namespace that a graph has opened.
        self.step = -1  # That of the root graph's newest checkpoint.
        self.first_step: int | None = None  # The step that was under way when the lease was taken.
        self.addressed: str | None = None  # The checkpoint that the graph is told to start from, if not the newest.
        self.has_dropped_work = False  # In this pass, a task went on past a call that was held up.
        self.on_step: Callable[[str], None] = lambda checkpoint_id: None
        self.is_left_over: Callable[[str], bool] = lambda namespace: False  # From a try that has ended.
        self._lease = lease
        self._control = control
        self._program = program
        self._committed: set[str] = set()
        self._awaited: dict[str, Flag] = {}  # Checkpoints that are not committed yet, and that a call waits for.
        self._held: list[tuple[str, str, GraphBubbleUp]] = []
        self._disguised: list[tuple[BaseException, GraphBubbleUp]] = []  # Errors of tasks that were held up.
        self._is_discarded = False
        self._kept: dict[str, list[Writes]] = {}  # By checkpoint, for those whose step has one task.
        self._foreign: dict[str, Any] = {}  # State that another graph left in the thread. LangGraph would drop it.
        self._lock = threading.Lock()

    async def wait_for(self, checkpoint_id: str, driver: Driver) -> None:
        """Until the checkpoint is committed, or is sure to be committed with the next write."""
        with self._lock:
            if checkpoint_id in self._committed:
                return
            committed = self._awaited.setdefault(checkpoint_id, Flag())
        await driver.wait([committed, self._control.abandoned])

    def is_committed(self, checkpoint_id: str) -> bool:
        return checkpoint_id in self._committed

    def hold(self, task_ns: str, checkpoint_id: str, signal: GraphBubbleUp) -> None:
        """Save nothing more of a task whose call was held up.

        LangGraph's signals are `Exception`s. A node that catches one would go on as if the call had failed.
        """
        self._held.append((task_ns, checkpoint_id, signal))

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def signal_behind(self, error: BaseException) -> GraphBubbleUp | None:
        """A task that was held up may end in another error, as when a `TaskGroup` or a retry wraps the signal."""
        return next((signal for raised, signal in self._disguised if raised is error), None)

    def discard_pass(self) -> None:
        """Save no more results until the next pass."""
        self._is_discarded = True

    def begin_pass(self) -> None:
        self._held.clear()
        self._disguised.clear()
        self._is_discarded = False
        self.has_dropped_work = False

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        self.heads.setdefault(config["configurable"].get("checkpoint_ns", ""), "")
        is_ours = config["configurable"].get("thread_id") == self._lease.thread_id
        if is_ours and self._lease.is_thread_new and not self._committed:
            return None
        with self._control.fatal_errors():
            found = super().get_tuple(config)
        # LangGraph reads the newest checkpoint too, only to see whether it is the addressed one.
        is_only_a_look = self.addressed in self._committed and not config["configurable"].get("checkpoint_ns")
        if found and not is_only_a_look:
            where = found.config["configurable"]
            self._note(where["thread_id"], where["checkpoint_ns"], found.checkpoint["id"], found.metadata)
            if not where["checkpoint_ns"] and where["thread_id"] == self._lease.thread_id:
                if self.first_step is None:
                    self.first_step = self.step
                self._foreign = {
                    name: value
                    for name, value in found.checkpoint["channel_values"].items()
                    if name not in self._program.graph.channels and not name.startswith(_NOT_STATE)
                }
        return found

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        thread, batch = self._batch(config, self._to_be_saved(writes, task_id), task_id, task_path)
        if batch.entries and not self._keep_for_checkpoint(thread, batch):
            self._commit_writes(thread, batch)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        thread, batch = self._batch(config, self._to_be_saved(writes, task_id), task_id, task_path)
        if batch.entries and not self._keep_for_checkpoint(thread, batch):
            await self._off_loop(self._commit_writes, thread, batch)

    @property
    def has_unsaved(self) -> bool:
        return self._lease.is_carrying or any(self._kept.values())

    def flush(self) -> None:
        """Commit what was kept for a later write, which never came."""
        self._lease.flush()
        with self._lock:
            kept, self._kept = self._kept, {}
        for batch in (batch for batches in kept.values() for batch in batches):
            checkpoints.put_writes(self._lease, batch)

    def _to_be_saved(self, writes: Sequence[tuple[str, Any]], task_id: str) -> list[tuple[str, Any]]:
        if self._is_discarded:
            return []
        # An unknown task may be any.
        signals = [signal for task_ns, _, signal in self._held if task_id in task_ns or not task_ns]
        if signals:
            self._disguised += [(value, signals[0]) for _, value in writes if isinstance(value, Exception)]
            self.has_dropped_work |= any(channel not in WRITES_IDX_MAP for channel, _ in writes)
            writes = [write for write in writes if write[0] in WRITES_IDX_MAP]
        if any(channel not in WRITES_IDX_MAP for channel, _ in writes):
            self._lease.count_progress()
        return [(channel, self._without_secrets(value)) for channel, value in writes]

    def _without_secrets(self, value: Any) -> Any:
        if isinstance(value, BaseException):
            return failures.as_stored(value, self._program.model)
        return value

    def _keep_for_checkpoint(self, thread: Thread, batch: Writes) -> bool:
        """The result of a step's only task is followed at once by a checkpoint, so the two share a commit."""
        is_result = all(at >= 0 and not channel.startswith(_NOT_A_RESULT) for at, channel, _ in batch.entries)
        with self._lock:
            if not is_result or thread is not self._lease or batch.checkpoint_id not in self._kept:
                return False
            self._kept[batch.checkpoint_id].append(batch)
            return True

    def _commit_writes(self, thread: Thread, batch: Writes) -> None:
        with self._control.fatal_errors():
            checkpoints.put_writes(thread, batch)

    def _put(self, thread: Thread, point: Point) -> None:
        ns, parent_id = point.ns, point.parent_id
        if self.is_left_over(ns):
            raise Abandoned
        for task_ns, checkpoint_id, signal in self._held:
            if parent_id == checkpoint_id or (self.heads.get(ns) == parent_id and task_ns.startswith(ns)):
                raise signal
        if self._foreign and thread is self._lease and not ns:
            values = self._foreign | point.checkpoint["channel_values"]
            point = point._replace(checkpoint={**point.checkpoint, "channel_values": values})
        tasks = _count_tasks(point.checkpoint["channel_values"])
        with self._lock:
            earlier = self._kept.pop(parent_id or "", [])
            if thread is self._lease and tasks == 1:
                self._kept[point.checkpoint["id"]] = []
        turn = self.turn
        self._lease.count_progress()
        is_new_turn = thread is self._lease and not self._lease.has_applied(turn)
        # Even then a run's last checkpoint is compared in full, in case a model has edited what it was shown.
        unedited = not self._program.shares_state and thread is self._lease and not ns and tasks > 0
        point = point._replace(turn=turn, unedited=unedited)
        try:
            if is_new_turn:
                with self._lease.applying(turn):
                    checkpoints.put(thread, point, earlier)
            elif unedited and self._program.starts_at_once and point.checkpoint["channel_values"].get(SENDS):
                # The start of a call follows at once, and nothing is done before its commit, so they share it.
                thread.carry(partial(point.rows, earlier))
            else:
                checkpoints.put(thread, point, earlier)
        except BaseException as error:
            self._control.abandon(error)  # Calls may be waiting for this checkpoint.
            raise
        if not ns:
            self.addressed = None
            self.on_step(point.checkpoint["id"])
        self._note(thread.thread_id, ns, point.checkpoint["id"], point.metadata)

    def _thread(self, thread_id: str) -> Thread:
        return self._lease if thread_id == self._lease.thread_id else super()._thread(thread_id)

    def _note(self, thread_id: str, ns: str, checkpoint_id: str, metadata: Mapping[str, Any]) -> None:
        self.heads[ns] = checkpoint_id
        if not ns and thread_id == self._lease.thread_id:
            self.step = metadata.get("step", -1)
        with self._lock:
            self._committed.add(checkpoint_id)
            awaited = self._awaited.pop(checkpoint_id, None)
        if awaited is not None:
            awaited.set()


def _count_tasks(values: Mapping[str, Any]) -> int:
    """Of the step that follows a checkpoint. 0 where its channels do not tell."""
    if any(name.startswith("join:") and value for name, value in values.items()):
        return 0
    return len(values.get(SENDS, ())) + sum(name.startswith(("branch:to:", "__start__")) for name in values)
