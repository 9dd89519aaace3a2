"""The verbs that agents and workflows share."""

import asyncio
import logging
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import aclosing, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread, Unreadable
from agent_runtime.checkpointers.runs import app_traits
from agent_runtime.checkpointers.saver import Checkpointer, for_database
from agent_runtime.context.program import Program
from agent_runtime.display import app_view, live
from agent_runtime.errors import RunFailed
from agent_runtime.events import Event
from agent_runtime.execution import supervision
from agent_runtime.execution.factory import DUE, ExecutionFactory, Options, Start
from agent_runtime.journal import excerpts
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.context import active_journal
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.run import Run
from agent_runtime.runs import Runs, Storage, database_of

_log = logging.getLogger("agent_runtime")


class Runner(ABC):
    def __init__(
        self,
        checkpointer: Storage,
        name: str,
        role: str | int,
        lease_seconds: float,
        max_steps: int,
        max_result_chars: int,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise DefinitionError(f"name must be text, not {name!r}.", key="name")
        self.name = name
        self.checkpointer = checkpointer
        self._role = role_name(role)
        self._lease_seconds = at_least("lease_seconds", lease_seconds, 0.1)
        self._max_steps = at_least("max_steps", max_steps, 1)
        self._max_result_chars = at_least("max_result_chars", max_result_chars, excerpts.MIN_CHARS)

    @property
    def checkpointer(self) -> Checkpointer:
        """The saver. Set it, to a saver, a path, a URL or an Engine, to keep later runs elsewhere."""
        return self._checkpointer

    @checkpointer.setter
    def checkpointer(self, checkpointer: Storage) -> None:
        self._database = database_of(checkpointer)
        self._checkpointer = checkpointer if isinstance(checkpointer, Checkpointer) else for_database(self._database)

    @property
    def role(self) -> str:
        """That of new threads."""
        return self._role

    @property
    def runs(self) -> Runs:
        """The runs in this database."""
        return Runs(self._checkpointer)

    def run(self, input: Any, **options: Unpack[Options]) -> Run:
        """Save the input, then run until the turn is completed, waits for a person, or is stopped.

        Raises `ThreadBusy` if the thread is running or waiting, and `RunFailed` if the run ends in an error.
        """
        return self._finish(self._starts.begin(input, **options))

    def resume(self, thread_id: str) -> Run:
        """Carry an unfinished run on. One that is completed, or still waits, is returned as it is."""
        return self._finish(self._starts.resume(thread_id))

    def recover(self) -> list[Run]:
        """Resume this name's crashed runs, oldest first. One that fails is returned with the rest, not raised."""
        recovered: list[Run] = []
        for start in self._crashed():
            with _Recovering(start, recovered):
                recovered.append(self._finish(start))
        return recovered

    def stream(self, input: Any, **options: Unpack[Options]) -> Generator[Event, None, None]:
        """`run`, yielding events as they happen. With None as input, `resume`. Closing the stream stops the run."""
        return self._stream(self._starts.begin_or_resume(input, options))

    def submit(self, input: Any, **options: Unpack[Options]) -> Run:
        """Save the input, queue the run for a worker, and return at once. With None as input, queue a resume.

        Raises `ThreadBusy` as `run` and `resume` do. A repeat of a request id returns its run, and changes nothing.
        """
        return self.runs.get(self._starts.queue(input, options))

    def advance(
        self, thread_id: str, *, drain: threading.Event | None = None, on_event: Callable[[Event], None] | None = None
    ) -> Run:
        """A worker's job: carry the run on if it is queued or crashed, and return it as it then stands, even failed.

        It is safe to call at any time, and any number of times. Once `drain` is set, or on SIGTERM, running tools
        are saved and the run is left queued. `on_event` is given what `stream` would yield.
        """
        run = self.runs.get(thread_id)
        if run.status not in DUE or (drain and drain.is_set()) or (run.name == self.name and not self._can_take(run)):
            return run
        execution = self._starts.job(thread_id, drain or threading.Event())
        with (
            suppress(RunFailed, ThreadBusy),
            closing(supervision.follow(execution, live=on_event is not None)) as events,
        ):
            for event in events:
                if on_event and execution.ran:
                    on_event(event)
        return self.runs.get(thread_id)

    def replay(self, source: Run | str, *, thread_id: str | None = None) -> Run:
        """Give another run's inputs to this agent, on a new thread where its recorded outcomes stand in for the tools.

        No handler runs, now or when that thread goes on. A call that was not recorded leaves the run `stopped`.
        Given the thread of an earlier replay of that run, it resumes that and takes the turns that are left.
        """
        for start in self._replays(source, thread_id):
            if (run := self._finish(start)).status != "completed":
                break
        return run

    async def areplay(self, source: Run | str, *, thread_id: str | None = None) -> Run:
        for start in await asyncio.to_thread(self._replays, source, thread_id):
            if (run := await self._afinish(start)).status != "completed":
                break
        return run

    async def arun(self, input: Any, **options: Unpack[Options]) -> Run:
        return await self._afinish(await _made(partial(self._starts.begin, input, **options)))

    async def asubmit(self, input: Any, **options: Unpack[Options]) -> Run:
        return await asyncio.to_thread(partial(self.submit, input, **options))

    async def aresume(self, thread_id: str) -> Run:
        return await self._afinish(self._starts.resume(thread_id))

    async def arecover(self) -> list[Run]:
        recovered: list[Run] = []
        for start in await asyncio.to_thread(self._crashed):
            with _Recovering(start, recovered):
                recovered.append(await self._afinish(start))
        return recovered

    def astream(self, input: Any, **options: Unpack[Options]) -> AsyncGenerator[Event, None]:
        return self._astream(partial(self._starts.begin_or_resume, input, options))

    def _repr_html_(self) -> str:
        return app_view.app_html(*self._about())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(app_view.app_text(*self._about()))

    @abstractmethod
    def _about(self) -> tuple[str, str, list[str], Any, ToolRegistry | None]:
        """For a display: its kind, its name, some facts, its drawable graph, and its tools."""

    @abstractmethod
    def _program(self) -> Program: ...

    @abstractmethod
    def _graph_input(self, input: Any) -> Any:
        """The input as the graph takes it. Refuses one that is wrong, before anything is saved."""

    def _lacks(self, run: Run) -> list[str]:
        """Tools that the run needs and this runner does not have."""
        return []

    def _finish(self, start: Start) -> Run:
        with self._shown(start) as cell:
            return self._carried_on(start, list(supervision.follow(start.execution, live=False, watcher=cell))[-1])

    async def _afinish(self, start: Start) -> Run:
        with self._shown(start) as cell:
            events = [event async for event in supervision.afollow(start.execution, live=False, watcher=cell)]
            return self._carried_on(start, events[-1])

    def _carried_on(self, start: Start, done: Event) -> Run:
        """The run, which knows who can resume it, so that a notebook's buttons can."""
        run = start.passed_up(done).run
        assert run is not None
        return replace(run, _resume=self.resume) if run.status == "waiting" else run

    @contextmanager
    def _shown(self, start: Start) -> Iterator[live.Live | None]:
        cell = live.Live(self.runs, start.execution.thread_id) if live.is_wanted() and not start.nesting else None
        try:
            yield cell
        finally:
            if cell:
                cell.end()

    def _stream(self, start: Start) -> Generator[Event, None, None]:
        with closing(supervision.follow(start.execution, live=True)) as events:
            for event in events:
                yield start.passed_up(event)

    async def _astream(self, make: Callable[[], Start]) -> AsyncGenerator[Event, None]:
        start = await _made(make)
        async with aclosing(supervision.afollow(start.execution, live=True)) as events:
            async for event in events:
                yield start.passed_up(event)

    def _replays(self, source: Run | str, thread_id: str | None) -> list[Start]:
        return self._starts.replay(source if isinstance(source, Run) else self.runs.get(source), thread_id)

    def _crashed(self) -> list[Start]:
        """Those that have a parent are its work."""
        found = self.runs.list(status="crashed", name=self.name, oldest_first=True)
        return [
            self._starts.resume(run.thread_id, only=("crashed",))
            for run in found
            if not run.parent and self._can_take(run)
        ]

    def _can_take(self, run: Run) -> bool:
        try:
            why_not = self._why_not_ours(run)
        except Unreadable as error:
            why_not = str(error)
        if why_not:
            _log.warning("Thread %r was not taken up: %s", run.thread_id, why_not, extra={"thread_id": run.thread_id})
        return not why_not

    def _why_not_ours(self, run: Run) -> str | None:
        reasons = []
        if lacks := self._lacks(run):
            reasons.append(f"this agent has no tool {', '.join(lacks)}.")
        traits = self._program().traits
        starter = traits and app_traits.of_starter(self._database, run._record.key)
        if traits and starter and not traits.may_continue(starter):
            reasons.append(
                f"it seems to belong to another app that also has the default name {self.name!r}. "
                "Give each app a name= of its own. If it is this app's run after all, resume it by its id."
            )
        return " Also, ".join(reasons) or None

    @property
    def _starts(self) -> ExecutionFactory:
        return ExecutionFactory(
            self._database, self.name, self._lease_seconds, self._role, self._program(), self._graph_input
        )


@dataclass(frozen=True, slots=True)
class _Recovering:
    """Keeps one run's trouble from ending the recovery of the rest, and leaves out a run that a rival took."""

    start: Start
    recovered: list[Run]

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, RunFailed):
            self.recovered.append(error.run)
        elif error is None and not self.start.execution.ran:
            self.recovered.pop()
        return isinstance(error, RunFailed | ThreadBusy | UnknownThread)


def at_least(name: str, value: Any, least: float) -> Any:
    kinds = (int, float) if isinstance(least, float) else int
    if isinstance(value, bool) or not isinstance(value, kinds) or not least <= value < math.inf:
        raise DefinitionError(
            f"{name} must be a {'' if isinstance(least, float) else 'whole '}number, {least} or more, not {value!r}.",
            key=name,
        )
    return value


async def _made(make: Callable[[], Start]) -> Start:
    # A nested run looks itself up in its parent's journal, which blocks.
    return make() if active_journal.get() is None else await asyncio.to_thread(make)
