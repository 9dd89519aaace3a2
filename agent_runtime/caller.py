"""What the caller of a verb is given while its execution goes on, and at its end: events, a `Run`, or `RunFailed`."""

from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import aclosing, closing, contextmanager
from dataclasses import dataclass
from functools import partial

from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.context import tracebacks
from agent_runtime.display import hook as display
from agent_runtime.events import Event, as_event, last_events
from agent_runtime.execution import supervision
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.progress import Progress
from agent_runtime.registry.calling.drivers import run_on_loop
from agent_runtime.run import Run, RunFailed, as_run


@dataclass(frozen=True, slots=True)
class Caller:
    look_up: Callable[[str], Run]  # For a notebook's live cell.
    resume: Callable[..., Run]  # For the buttons of a run that waits.

    def finish(self, execution: Execution) -> Run:
        __tracebackhide__ = True
        with self._shown(execution) as cell:
            (record,) = supervision.follow(execution, live=False, watcher=cell)
            assert isinstance(record, RunRecord)
            return self._conclude(execution, record)

    async def afinish(self, execution: Execution) -> Run:
        __tracebackhide__ = True
        with self._shown(execution) as cell:
            (record,) = [last async for last in supervision.afollow(execution, live=False, watcher=cell)]
            assert isinstance(record, RunRecord)
            return await self._aconclude(execution, record)

    def stream(self, execution: Execution, *, live: bool = True) -> Generator[Event, None, None]:
        with closing(supervision.follow(execution, live=live)) as news:
            for one in news:
                if isinstance(one, Progress):
                    yield as_event(execution.thread_id, one)
                else:
                    yield from last_events(self._conclude(execution, one))

    async def astream(self, execution: Execution, *, live: bool = True) -> AsyncGenerator[Event, None]:
        async with aclosing(supervision.afollow(execution, live=live)) as news:
            async for one in news:
                if isinstance(one, Progress):
                    yield as_event(execution.thread_id, one)
                else:
                    for event in last_events(await self._aconclude(execution, one)):
                        yield event

    async def _aconclude(self, execution: Execution, record: RunRecord) -> Run:
        __tracebackhide__ = True
        if execution.nesting is None:
            return self._conclude(execution, record)
        executor = execution.database.executor
        return await run_on_loop(lambda driver: driver.blocking(executor, self._conclude, execution, record))

    def _conclude(self, execution: Execution, record: RunRecord) -> Run:
        __tracebackhide__ = True
        database = execution.database
        nesting = execution.nesting
        if execution.failure is not None:
            raise _failure_of(execution, record) from tracebacks.shortened(execution.failure)
        if nesting is not None:
            record = nesting.conclude(database, record)
            if nesting.has_failed:
                raise _failure_of(execution, record)
        if record.status is RunStatus.WAITING:
            program = execution.program
            return as_run(database, record, partial(self.resume, context=program.context, config=program.config))
        return as_run(database, record)

    @contextmanager
    def _shown(self, execution: Execution) -> Iterator[display.Live | None]:
        cell = None
        if execution.nesting is None:
            cell = display.live_cell(lambda: self.look_up(execution.thread_id))
        try:
            yield cell
        finally:
            if cell:
                cell.end()


def _failure_of(execution: Execution, record: RunRecord) -> RunFailed:
    error = RunFailed(as_run(execution.database, record))
    if execution.nesting is not None:
        execution.nesting.note_failure(error, record.reason)
    return error
