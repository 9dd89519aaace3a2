"""One call of `stream` or `update_state`, from its config to the end of its execution."""

import uuid
from collections.abc import AsyncGenerator, Callable, Generator, MutableMapping
from contextlib import aclosing, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import EmptyInputError
from langgraph.types import Command

from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import claims, records
from agent_runtime.checkpointers.runs.claims import Claim
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.context import tracebacks
from agent_runtime.execution import os_signals, supervision
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.factory import ExecutionFactory
from agent_runtime.execution.progress import Progress
from agent_runtime.execution.reader import without_start
from agent_runtime.interface import requests
from agent_runtime.interface.chunks import CallersStream
from agent_runtime.interface.driver import CallersDriver, HandOver, Update, UpdatingDriver
from agent_runtime.principals import actor_of, steered
from agent_runtime.registry.calling.drivers import BLOCKING, LoopDriver, run_on_loop

Streams = MutableMapping[str, Execution]  # A graph's newest async stream on each thread.

_CLOSING_SECONDS = 0.05


class NothingToResume(UnknownThread, EmptyInputError):
    """It is what a program expects, whether it was written for LangGraph or for us."""


class StreamCall:
    """`options` are those of LangGraph's `stream`."""

    def __init__(self, factory: ExecutionFactory, input: Any, config: RunnableConfig, options: dict[str, Any]) -> None:
        self._factory = factory
        self._input = input
        self._config = _with_thread(config)
        self._context = options.pop("context", None)
        self._control = options.pop("control", None)
        self._hides_waits = options.pop("hides_waits", False)
        self._by = options.pop("by", None)
        self._labels = options.pop("labels", None)
        self._stream = CallersStream(options)
        self.thread_id = str(self._config["configurable"]["thread_id"])

    def chunks(self) -> Generator[Any, None, None]:
        execution = self._execution(waits_for_reader=True)
        record = yield from on_this_thread(execution)
        yield from self._rest(execution, record)

    async def achunks(self, streams: Streams, *, waits_for_reader: bool) -> AsyncGenerator[Any, None]:
        await _until_let_go(streams.get(self.thread_id))
        make = partial(self._execution, waits_for_reader)
        execution = await run_on_loop(lambda driver: driver.blocking(self._factory.database.executor, make))
        async with aclosing(supervision.afollow(execution, live=True)) as news:
            async for one in news:
                if not isinstance(one, Progress):
                    record = one
                elif one.kind == "chunk":
                    streams[self.thread_id] = execution
                    chunk, taken = one.data
                    yield chunk
                    taken.set()
        for chunk in self._rest(execution, record):
            yield chunk

    def _rest(self, execution: Execution, record: RunRecord) -> Generator[Any, None, None]:
        if not (self._hides_waits and requests.open_in(record)):
            yield from self._stream.rest(requests.of_calls(record))
        if execution.error is not None:
            raise tracebacks.shortened(execution.error)

    def _execution(self, waits_for_reader: bool) -> Execution:
        command, config = None, self._config
        factory = self._factory
        check_address(factory, config)
        take_lease: Callable[[], Lease | None]
        if self._input is None or isinstance(self._input, Command):
            self._check_steering()
            command, config = self._command_and_config()
            claim = factory.claim(self.thread_id)
            may_create = isinstance(self._input, Command) and self._input.resume is None
            take_lease = partial(_reopen, claim, may_create=may_create)
        else:
            claim, request = factory.turn(self._input, self.thread_id, self._by, self._labels)
            take_lease = partial(claims.begin_turn, replace(claim, drops_waits=True), request)
        driver = partial(
            CallersDriver,
            stream=self._stream,
            command=command,
            waits_for_reader=waits_for_reader,
            actor=actor_of(self._by),
        )
        program = factory.program_given(config, self._context)
        execution = Execution(program, claim, take_lease, make_driver=driver)
        if self._control is not None:
            execution.control.heed(self._control)
        return execution

    def _check_steering(self) -> None:
        if self._labels is not None:
            raise TypeError("labels go with a new input, not with None or a Command.")
        if self._by is not None:
            steered(self._factory.database, self.thread_id, actor_of(self._by), "Carrying it on")

    def _command_and_config(self) -> tuple[Command[Any] | None, RunnableConfig]:
        """What is left of the command once its decisions are recorded."""
        command, config = self._input, self._config
        if command is None:
            return None, config
        if command.resume is None and not (command.update or command.goto):
            raise EmptyInputError("Received empty Command input")
        if command.resume is None:
            return command, config
        try:
            run = records.get(self._factory.database, self.thread_id)
        except UnknownThread as error:
            raise NothingToResume(str(error)) from None
        where = config["configurable"]
        if where.get("checkpoint_id") not in (None, run.head) and not where.get("checkpoint_ns"):
            return command, config  # It answers anew at an earlier checkpoint.
        config = {**config, "configurable": without_start(config)["configurable"]}
        return requests.with_resume(
            command, requests.take_resume(self._factory.database, run, command.resume, self._by)
        ), config


def updating(factory: ExecutionFactory, config: RunnableConfig, update: Update) -> Execution:
    if config["configurable"].get("thread_id") is None:
        raise ValueError('To update a state, name its thread: {"configurable": {"thread_id": "..."}}.')
    config = _with_thread(config)
    claim = factory.claim(config["configurable"]["thread_id"])
    take_lease = partial(_reopen, claim, may_create=True)
    driver = partial(UpdatingDriver, update=update)
    return Execution(factory.program_given(config, None), claim, take_lease, make_driver=driver)


def on_this_thread(execution: Execution) -> Generator[Any, None, RunRecord]:
    """As in LangGraph, nodes run on the caller's thread, and only while the caller asks for more."""
    steps = execution.run(BLOCKING, None)
    context = copy_context()
    with os_signals.watching(execution.control):
        try:
            while True:
                handed: HandOver = context.run(steps.send, None)
                yield handed.chunk
        except StopIteration as end:
            record: RunRecord = end.value
            return record
        except GeneratorExit:
            execution.control.stop("Its stream was closed.")
            with suppress(StopIteration):
                while True:
                    context.run(steps.send, None)
            raise


async def _until_let_go(earlier: Execution | None) -> None:
    """Python closes an async stream only a little after a `break`, by when its caller may have gone on."""
    if earlier is None or earlier.has_let_go.is_set:
        return
    driver = LoopDriver()
    await driver.until([earlier.control.stopping], driver.loop.time() + _CLOSING_SECONDS)
    if earlier.control.stopping.is_set:
        await driver.until([earlier.has_let_go, earlier.control.abandoned])


def _reopen(claim: Claim, *, may_create: bool) -> Lease:
    try:
        return claims.reopen(claim, may_create=may_create)
    except UnknownThread as error:
        raise NothingToResume(str(error)) from None


def check_address(factory: ExecutionFactory, config: RunnableConfig) -> None:
    """LangGraph would take a checkpoint that is not there for an empty one, and start the thread afresh."""
    where = config["configurable"]
    if not where.get("checkpoint_id"):
        return
    namespace = where.get("checkpoint_ns") or ""
    if checkpoints.header(factory.database, str(where["thread_id"]), namespace, where["checkpoint_id"]) is None:
        raise ValueError(
            f"Thread {where['thread_id']!r} has no checkpoint {where['checkpoint_id']!r}. "
            "Take a config from get_state_history."
        )


def _with_thread(config: RunnableConfig) -> RunnableConfig:
    """A graph that had no checkpointer is called with no thread, and each such call has one of its own."""
    where = {key: value for key, value in config["configurable"].items() if value or key != "checkpoint_id"}
    if where.get("thread_id") is None:
        where["thread_id"] = uuid.uuid4().hex[:16]
    return {**config, "configurable": where}
