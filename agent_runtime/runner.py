"""The verbs that agents and workflows share."""

import asyncio
import copy
import inspect
import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Generator, Iterator, Mapping
from contextlib import aclosing, closing, suppress
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any, TypeVar, Unpack

from agent_runtime import prices, recovery, schedules
from agent_runtime.caller import Caller
from agent_runtime.checkpointers.db.database import Database, database_of
from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread
from agent_runtime.checkpointers.runs import approvals, recordings, waking
from agent_runtime.checkpointers.runs import schedules as schedule_records
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.checkpointers.saver import Checkpointer, for_database
from agent_runtime.context import probe
from agent_runtime.context.budget import Budget
from agent_runtime.context.program import Program
from agent_runtime.display import hook as display
from agent_runtime.evaluation.evaluator import EvaluateOptions, Evaluator, Recorded
from agent_runtime.events import Event
from agent_runtime.execution import tool_finding
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.factory import DUE, ExecutionFactory, Given, Options, RunOptions, SubmitOptions
from agent_runtime.interface import outcomes, tidying
from agent_runtime.interface.submitted import SubmittedExecution
from agent_runtime.journal import excerpts, rehearsing
from agent_runtime.notices import courier, recipients
from agent_runtime.notices.recipients import Notify
from agent_runtime.options import at_least
from agent_runtime.principals import By, actor_of
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.calling.drivers import run_on_loop
from agent_runtime.registry.calling.flags import Flag
from agent_runtime.registry.context import current_run
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.run import Run, RunFailed, stored
from agent_runtime.runs import Runs, Storage
from agent_runtime.values import Schedule

App = TypeVar("App", bound="Runner")


class Runner(ABC):
    _hosting: Mapping[str, Any] = MappingProxyType({})  # See `host`.

    def __init__(
        self,
        checkpointer: Storage,
        name: str,
        role: str | int,
        lease_seconds: float,
        max_steps: int,
        max_result_chars: int,
        context: Any,
        notify: Notify,
        budget: Budget,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise DefinitionError(f"name must be text, not {name!r}.", key="name")
        self.name = name
        self.checkpointer = checkpointer
        self._context = context
        self._notify = notify
        self._budget = budget
        self._routes = recipients.routes(name, notify)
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
        if not isinstance(checkpointer, Checkpointer):
            checkpointer = for_database(self._database)
        self._checkpointer = checkpointer

    @property
    def role(self) -> str:
        """That of new threads."""
        return self._role

    @property
    def runs(self) -> Runs:
        """The runs in this database."""
        return Runs(rehearsing.scratch_database() or self._checkpointer)

    def run(self, input: Any, **options: Unpack[RunOptions]) -> Run:
        """Save the input, then run until the turn is completed, waits, or is stopped.

        Raises `ThreadBusy` if the thread is running or waiting, and `RunFailed` if the run ends in an error.
        """
        factory, of_turn = self._factory_given(options)
        return self._caller.finish(factory.begin(input, **of_turn))

    def resume(self, thread_id: str, **given: Unpack[Given]) -> Run:
        """Carry an unfinished run on. One that is completed, or still waits, is returned as it is."""
        return self._caller.finish(self._factory.given(**given).resume(thread_id))

    def recover(self) -> list[Run]:
        """Resume this name's crashed runs, oldest first, and then do what is due: schedules, timers, signals, notices.

        A run that fails is returned with the rest, not raised.
        """
        recovered: list[Run] = []
        for execution in self._recoveries():
            with recovery.Recovering(execution, recovered):
                recovered.append(self._caller.finish(execution))
        self._deliver_notices()
        return recovered

    def stream(self, input: Any, **options: Unpack[RunOptions]) -> Generator[Event, None, None]:
        """`run`, yielding events as they happen. With None as input, `resume`. Closing the stream stops the run."""
        factory, of_turn = self._factory_given(options)
        return self._caller.stream(factory.begin_or_resume(input, of_turn))

    def submit(self, input: Any, **options: Unpack[SubmitOptions]) -> Run:
        """Save the input, queue the run for a worker, and return at once. With None as input, queue a resume.

        With `at`, the run waits until then. Unless `if_busy` is "enqueue" or "interrupt", it raises `ThreadBusy` as
        `run` and `resume` do. A repeat of a request id returns its run, and changes nothing.
        """
        if options.keys() & Given.__annotations__.keys():
            raise TypeError("context and config are never stored, so submit takes neither. Give the app a context=.")
        return self.runs.get(self._factory.queue(input, options))

    def schedule(
        self,
        name: str,
        cron: str,
        input: Any,
        *,
        timezone: str = "UTC",
        overlap: bool = False,
        thread_id: str | None = None,
        variables: Mapping[str, Any] | None = None,
        role: str | int | None = None,
        labels: Mapping[str, str] | None = None,
        by: By = None,
    ) -> Schedule:
        """Submit the input at each time of a cron line, such as "0 2 * * *". Defining a name again changes it.

        Each firing has a new thread, unless `thread_id` names one. Without `overlap`, a time is skipped while the last
        run is unfinished. A worker, a server or `recover` fires it.
        """
        options: dict[str, Any] = {"thread_id": thread_id, "variables": variables, "role": role}
        options |= {"labels": labels, "actor": actor_of(by)}
        return schedules.define(self._factory, name, cron, input, timezone=timezone, overlap=overlap, **options)

    def advance(
        self, thread_id: str, *, drain: threading.Event | None = None, on_event: Callable[[Event], None] | None = None
    ) -> Run:
        """A worker's job: carry the run on if it is queued, crashed or due, and return it as it then stands.

        It is safe to call at any time, and any number of times, and a failure is not raised. Enqueued messages have
        their turns too. Once `drain` is set, or on SIGTERM, running tools are saved and the run is left queued.
        `on_event` is given what `stream` would yield.
        """
        is_drained = (drain or threading.Event()).is_set
        while execution := self._job(thread_id, is_drained):
            with (
                suppress(RunFailed, ThreadBusy),
                closing(self._caller.stream(execution, live=on_event is not None)) as events,
            ):
                for event in events:
                    if on_event and execution.ran:
                        on_event(event)
            if execution.ended_turn is None:
                break
        return self.runs.get(thread_id)

    def replay(self, source: Run | str, *, thread_id: str | None = None) -> Run:
        """Give another run's inputs to this agent, on a new thread where its recorded outcomes stand in for the tools.

        No handler runs, now or when that thread goes on. A call that was not recorded leaves the run `stopped`.
        Given the thread of an earlier replay of that run, it resumes that and takes the turns that are left.
        """
        for execution in self._replays(source, thread_id):
            run = self._caller.finish(execution)
            if run.status != RunStatus.COMPLETED:
                break
        return run

    def evaluate(self, runs: Recorded, **options: Unpack[EvaluateOptions]) -> display.Evaluation:
        """Give the inputs of completed runs to this app, and say for each whether it would write the same.

        `runs` are runs, their thread ids, or the path of a file that `Runs.save` has written. Models are called for
        real. No tool that writes is run, and nothing is added to any database.
        """
        return Evaluator(self._factory, runs, **options).run()

    async def aevaluate(self, runs: Recorded, **options: Unpack[EvaluateOptions]) -> display.Evaluation:
        evaluator = await asyncio.to_thread(partial(Evaluator, self._factory, runs, **options))
        return await evaluator.arun()

    async def areplay(self, source: Run | str, *, thread_id: str | None = None) -> Run:
        for execution in await asyncio.to_thread(self._replays, source, thread_id):
            run = await self._caller.afinish(execution)
            if run.status != RunStatus.COMPLETED:
                break
        return run

    async def arun(self, input: Any, **options: Unpack[RunOptions]) -> Run:
        factory, of_turn = self._factory_given(options)
        return await self._caller.afinish(await _made(partial(factory.begin, input, **of_turn)))

    async def asubmit(self, input: Any, **options: Unpack[SubmitOptions]) -> Run:
        return await asyncio.to_thread(partial(self.submit, input, **options))

    async def aresume(self, thread_id: str, **given: Unpack[Given]) -> Run:
        return await self._caller.afinish(self._factory.given(**given).resume(thread_id))

    async def arecover(self) -> list[Run]:
        recovered: list[Run] = []
        executions = self._recoveries()
        while execution := await asyncio.to_thread(next, executions, None):
            with recovery.Recovering(execution, recovered):
                recovered.append(await self._caller.afinish(execution))
        await asyncio.to_thread(self._deliver_notices)
        return recovered

    def astream(self, input: Any, **options: Unpack[RunOptions]) -> AsyncGenerator[Event, None]:
        async def events() -> AsyncGenerator[Event, None]:
            factory, of_turn = self._factory_given(options)
            execution = await _made(partial(factory.begin_or_resume, input, of_turn))
            async with aclosing(self._caller.astream(execution)) as inner:
                async for event in inner:
                    yield event

        return events()

    def _repr_html_(self) -> str:
        return display.app(*self._about(), as_html=True)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(display.app(*self._about(), as_html=False))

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

    def _replays(self, source: Run | str, thread_id: str | None) -> list[Execution]:
        if not isinstance(source, Run):
            source = self.runs.get(source)
        return self._factory.replay(recordings.make(*stored(source)), thread_id)

    def _job(self, thread_id: str, is_drained: Callable[[], bool]) -> Execution | None:
        """None if a worker has nothing to do here."""
        run = self.runs.get(thread_id)
        is_due = run.status in DUE or stored(run)[1].is_due
        if not is_due or is_drained() or (run.name == self.name and not self._can_take(run)):
            return None
        return self._factory.job(thread_id, is_drained)

    def _recoveries(self) -> Iterator[Execution]:
        """Each is run before the next is asked for. A nested run is resumed by its parent."""
        crashed = self.runs.list(status=RunStatus.CRASHED, name=self.name, oldest_first=True)
        for run in crashed:
            if not run.parent:
                yield from self._turns_of(run)
        for thread_id in waking.due(self._database, self.name):
            with suppress(UnknownThread):
                yield from self._turns_of(self.runs.get(thread_id))
        for thread_id in self._fire_schedules():  # Last, since a schedule's run may have finished just now.
            with suppress(UnknownThread):
                yield from self._turns_of(self.runs.get(thread_id))

    def _turns_of(self, run: Run) -> Iterator[Execution]:
        """Its present turn if that is crashed or due, and then those of its enqueued messages."""
        has_next = self._can_take(run)
        while has_next:
            execution = self._factory.resume(run.thread_id, only=(RunStatus.CRASHED,))
            yield execution
            has_next = execution.ended_turn is not None

    def _fire_schedules(self) -> list[str]:
        """The threads that their inputs were meant for. That of a time which was skipped may not exist."""
        due = schedule_records.due(self._database, self.name)
        if not due:
            return []
        return schedules.fire_due(self._factory, due)

    def _check_prices(self, *models: object) -> None:
        """Of these, and of any others that its graph can be seen to reach. One that is made later is checked then."""
        if self._budget.cost is None:
            return
        for name in map(prices.name_of, [*models, *tool_finding.models_in(self._program().graph)]):
            if not self._budget.prices.knows(name):
                raise DefinitionError(prices.no_price_for(name), key="max_cost")

    def _escalate(self) -> None:
        approvals.escalate_due(self._database, self.name, [route.recipient for route in self._routes])

    def _deliver_notices(self) -> None:
        self._escalate()
        self._wake_couriers()
        courier.finish(self._database)

    def _wake_couriers(self) -> None:
        courier.wake_if_due(self._database, [*self._routes, outcomes.webhook_route(self._database, self.name)])

    def _can_take(self, run: Run) -> bool:
        if "make_anew" in self._hosting:  # Its tools are not known until its graph is made.
            return True
        return recovery.can_take(run, self._program().traits, self._lacks)

    @property
    def _caller(self) -> Caller:
        return Caller(lambda thread_id: self.runs.get(thread_id), self.resume)

    @property
    def _factory(self) -> ExecutionFactory:
        changes = dict(self._hosting)
        program = self._program()
        if "store" in changes:
            changes["graph"] = program.graph.copy({"store": changes.pop("store")})
        scratch = rehearsing.scratch_database()
        routes = self._routes if scratch is None and probe.active.lets_notices_out else ()
        program = replace(program, routes=routes, budget=self._budget, rehearsal=rehearsing.current(), **changes)
        if self._context is not None:
            program = replace(program, find_context=self._context_of)
        database = scratch or self._database
        return ExecutionFactory(
            database, self.name, self._lease_seconds, self._role, program, self._graph_input, SubmittedExecution
        )

    def _factory_given(self, options: RunOptions) -> tuple[ExecutionFactory, Options]:
        rest: Any = dict(options)
        if rest.keys() & {"at", "if_busy"}:
            raise TypeError("Only submit takes at and if_busy, since the run may not begin before this call returns.")
        return self._factory.given(context=rest.pop("context", None), config=rest.pop("config", None)), rest

    def _context_of(self, database: Database, thread_id: str) -> Any:
        if inspect.isroutine(self._context) or isinstance(self._context, partial):
            return self._context(Runs(database).get(thread_id))
        return self._context


def program_of(app: Runner) -> Program:
    return app._program()


def copy_of(app: App, **changes: Any) -> App:
    """`changes` are arguments of `Runner`."""
    options = {
        "checkpointer": app.checkpointer,
        "name": app.name,
        "role": app.role,
        "lease_seconds": app._lease_seconds,
        "max_steps": app._max_steps,
        "max_result_chars": app._max_result_chars,
        "context": app._context,
        "notify": app._notify,
        "budget": app._budget,
    }
    changed = copy.copy(app)
    Runner.__init__(changed, **options | changes)
    return changed


def host(app: Runner, **changes: Any) -> None:
    """As a server of LangGraph's would. `changes` are fields of its `Program`, or a `store` for its graph."""
    app._hosting = {**app._hosting, **changes}


def tidy(app: Runner) -> None:
    tidying.tidy(app._database)


def factory_of(app: Runner) -> ExecutionFactory:
    return app._factory


def why_not_taken(app: Runner, run: Run) -> str:
    """Empty if a worker would take it up."""
    return recovery.why_not_ours(run, app._program().traits, app._lacks)


def notify_of(app: Runner) -> Notify:
    return app._notify


def budget_of(app: Runner) -> Budget:
    return app._budget


def set_budget(app: Runner, budget: Budget) -> None:
    app._budget = budget
    app._check_prices()


def queue_due(app: Runner) -> None:
    """A worker's sweep: fire the app's schedules, queue its due runs, and set its notices going."""
    waking.queue_due(app._database, app.name)
    app._escalate()
    app._wake_couriers()
    app._fire_schedules()


def lease_seconds_of(app: Runner) -> float:
    return float(app._lease_seconds)


async def advance_on_loop(app: Runner, thread_id: str, drain: Flag, on_event: Callable[[Event], None] | None) -> None:
    """`Runner.advance` for a worker's loop. The run holds no thread while it awaits, and nothing polls for it."""
    execution = await run_on_loop(
        lambda driver: driver.blocking(app._database.executor, app._job, thread_id, lambda: drain.is_set)
    )
    if execution is None:
        return

    def pass_on(event: Event) -> None:
        if on_event and execution.ran:
            on_event(event)

    def on_a_thread() -> None:
        for event in app._caller.stream(execution, live=on_event is not None):
            pass_on(event)

    drain.listen(execution.control.heed_drain)
    try:
        with suppress(RunFailed, ThreadBusy):
            if execution.program.needs_thread:
                await asyncio.to_thread(on_a_thread)
            else:
                async for event in app._caller.astream(execution, live=on_event is not None):
                    pass_on(event)
    finally:
        drain.stop_listening(execution.control.heed_drain)


async def _made(make: Callable[[], Execution]) -> Execution:
    """A nested run looks itself up in its parent's journal, which blocks."""
    if current_run() is None:
        return make()
    execution: Execution = (await run_on_loop(lambda driver: driver.call(make))).result()
    return execution
