"""Many recorded runs side by side, on threads or on the caller's loop, in a database that is only in memory."""

import asyncio
import inspect
import math
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from numbers import Real
from typing import Any, TypeAlias, TypedDict, Unpack

from langchain_core.runnables import RunnableConfig

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.display.evaluation_report import EvaluatedRun, Evaluation
from agent_runtime.display.progress import progress_of
from agent_runtime.evaluation.case import Case, Settings
from agent_runtime.evaluation.writes import Wording
from agent_runtime.execution import supervision, tool_finding
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.factory import ExecutionFactory
from agent_runtime.options import at_least
from agent_runtime.registry.calling.drivers import BLOCKING, Driver, run_blocking, run_on_loop
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.run import Run
from agent_runtime.runs import Runs, saved_runs

Check: TypeAlias = Callable[..., Any]
Recorded: TypeAlias = Iterable[Run | str] | Run | str | os.PathLike[str]

_COLUMNS = {"thread_id", "verdict", "changes", "reason", "unrecorded_reads", "not_compared", "failed_checks"}
_COLUMNS |= {f"{figure}{part}" for figure in ("calls", "tokens", "cost") for part in ("", "_before", "_change")}


class EvaluateOptions(TypedDict, total=False):
    """`checks`: functions of the new run, or of that and the recorded one, which return whether it is good.
    `live_reads`: let a `read_only` tool really run where no such call was recorded.
    `ignore`: arguments that only hold words, as in `["send_mail.body"]`.
    `concurrency`: how many runs go side by side, 8 if it is left out. `progress`: whether to show how far it has come.
    `context` and `config`: as for `run`."""

    checks: Sequence[Check] | Mapping[str, Check]
    live_reads: bool
    ignore: Sequence[str]
    concurrency: int
    progress: bool
    context: Any
    config: RunnableConfig | None


class Evaluator:
    def __init__(self, factory: ExecutionFactory, recorded: Recorded, **options: Unpack[EvaluateOptions]) -> None:
        """It refuses all that is wrong now, before any model is paid."""
        for name in options.keys() - EvaluateOptions.__annotations__.keys():
            raise TypeError(f"evaluate has no option {name!r}. It has: {', '.join(EvaluateOptions.__annotations__)}.")
        self._sources = _sources(recorded, Runs(factory.database))
        self._checks = _named(options.get("checks", ()))
        self._concurrency = at_least("concurrency", options.get("concurrency", 8), 1)
        self._shows_progress = options.get("progress", True)
        for tool in tool_finding.unjournalled_in(factory.program.graph):
            raise DefinitionError(f"The tool {tool!r} would really run. {tool_finding.PASSES_BY}")
        wording = Wording(options.get("ignore", ()))
        if options.get("ignore"):
            called = {call.tool for source in self._sources for call in source.calls}
            wording.check_tools(called | tool_finding.names_in(factory.program.graph))
        factory = factory.given(context=options.get("context"), config=options.get("config"))
        factory = replace(factory, database=Database(":memory:"), program=replace(factory.program, routes=()))
        self._settings = Settings(factory, wording, options.get("live_reads", False))
        self._stopping = threading.Event()
        self._under_way: set[Execution] = set()

    def run(self) -> Evaluation:
        with self._progress() as show, ThreadPoolExecutor(self._concurrency, "agent-runtime-evaluate") as pool:
            futures = [pool.submit(self._evaluate, *one) for one in self._with_thread_ids()]
            try:
                show(0, len(futures))
                for done, future in enumerate(as_completed(futures), 1):
                    future.result()
                    show(done, len(futures))
            except BaseException:
                self._stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)
                for execution in list(self._under_way):
                    execution.control.stop("Interrupted.")
                raise
        return Evaluation([future.result() for future in futures])

    async def arun(self) -> Evaluation:
        room = asyncio.Semaphore(self._concurrency)
        with self._progress() as show:
            tasks = [asyncio.create_task(self._aevaluate(*one, room)) for one in self._with_thread_ids()]
            try:
                show(0, len(tasks))
                for done, task in enumerate(asyncio.as_completed(tasks), 1):
                    await task
                    show(done, len(tasks))
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        return Evaluation([task.result() for task in tasks])

    def _evaluate(self, source: Run, thread_id: str) -> EvaluatedRun:
        case = Case(source, thread_id, self._settings)
        for execution in case.executions():
            self._under_way.add(execution)
            if self._stopping.is_set():
                raise InterruptedError
            list(supervision.follow(execution, live=False))
            self._under_way.discard(execution)
        return run_blocking(self._checked(case.judged(), BLOCKING))

    async def _aevaluate(self, source: Run, thread_id: str, room: asyncio.Semaphore) -> EvaluatedRun:
        async with room:
            case = await asyncio.to_thread(Case, source, thread_id, self._settings)
            executions = case.executions()
            while execution := await asyncio.to_thread(next, executions, None):
                async for _ in supervision.afollow(execution, live=False):
                    pass
            judged = await asyncio.to_thread(case.judged)
            return await run_on_loop(lambda driver: self._checked(judged, driver))

    async def _checked(self, judged: EvaluatedRun, driver: Driver) -> EvaluatedRun:
        results = {name: await _result_of(check, judged, driver) for name, check in self._checks.items()}
        return replace(judged, checks=results)

    def _with_thread_ids(self) -> list[tuple[Run, str]]:
        """A new run has the id of its source, which its code may read. A source may be given more than once."""
        times: Counter[str] = Counter()
        pairs = []
        for source in self._sources:
            times[source.thread_id] += 1
            number = times[source.thread_id]
            pairs.append((source, source.thread_id if number == 1 else f"{source.thread_id[:200]} ({number})"))
        return pairs

    def _progress(self) -> Any:
        return progress_of("Evaluating", "run", is_shown=self._shows_progress)


async def _result_of(check: Check, judged: EvaluatedRun, driver: Driver) -> bool | float | str:
    """A text says why it has failed."""
    runs = (judged.run, judged.recorded)[: _arguments_of(check)]
    try:
        result = (await driver.call(lambda: check(*runs), is_async=inspect.iscoroutinefunction(check))).result()
        if result is None:
            return "It returned None. Return True for a good run."
        if isinstance(result, Real) and not isinstance(result, bool):
            return "It returned NaN." if math.isnan(result) else float(result)
        return bool(result)
    except Exception as error:
        return f"{type(error).__name__}: {error}".rstrip(": ")


def _arguments_of(check: Check) -> int:
    for number in (1, 2):
        try:
            inspect.signature(check).bind(*[None] * number)
            return number
        except TypeError:
            continue
    raise TypeError(f"A check is a function of the new run, or of that and the recorded one. {check!r:.60} is not.")


def _named(checks: Sequence[Check] | Mapping[str, Check] | Check) -> dict[str, Check]:
    if callable(checks):
        checks = [checks]
    if isinstance(checks, Mapping):
        pairs = list(checks.items())
    else:
        names = [getattr(check, "__name__", "") for check in checks]
        names = [name if name.isidentifier() else f"check_{at}" for at, name in enumerate(names, 1)]
        pairs = list(zip(names, checks, strict=True))
    named: dict[str, Check] = {}
    for name, check in pairs:
        _arguments_of(check)
        if name in named or name in _COLUMNS:
            raise ValueError(
                f"The name {name!r} is taken. Name the checks in a dict, as in checks={{'polite': check}}."
            )
        named[name] = check
    return named


def _sources(recorded: Recorded, own: Runs) -> list[Run]:
    if isinstance(recorded, str | os.PathLike):
        recorded = saved_runs(recorded, own)
    elif isinstance(recorded, Run):
        recorded = [recorded]
    sources = [one if isinstance(one, Run) else own.get(one) for one in recorded]
    given = {source.thread_id for source in sources}
    sources = [source for source in sources if source.parent not in given]  # Each is a part of its parent's.
    if not sources:
        raise ValueError("There are no runs to evaluate. Give some, as from runs.list(status='completed', limit=50).")
    for source in sources:
        if source.status != RunStatus.COMPLETED:
            raise ValueError(
                f"Thread {source.thread_id!r} is {source.status}, so not all that it writes is recorded. "
                "Give only completed runs, as from runs.list(status='completed')."
            )
        if not source.inputs or source.inputs[0] is None:
            raise ValueError(f"Thread {source.thread_id!r} began without a journal, so it has no recorded input.")
    return sources
