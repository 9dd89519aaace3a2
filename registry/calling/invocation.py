"""One call of a tool. Inside a run it is handed to the journal. Outside one, it is checked and run here."""

import inspect
import logging
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any, Protocol

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables.config import var_child_runnable_config

from agent_runtime.registry.calling.attempts import Handler, backoff
from agent_runtime.registry.calling.drivers import BLOCKING, Driver, run_blocking
from agent_runtime.registry.calling.waits import Wait
from agent_runtime.registry.context import Attempt, Call, active_attempt, current_run
from agent_runtime.registry.definition import roles
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.errors import OutcomeUnknown, ReplyOverdue, ToolError
from agent_runtime.registry.schema.subschemas import Json

_log = logging.getLogger("agent_runtime.registry")


@dataclass(frozen=True, slots=True)
class Answer:
    """What a finished call gives its caller."""

    result: Any = None
    error: ToolError | None = None
    excerpt: Callable[[str], str] = str  # What a model is shown of its text.
    remark: str | None = None  # What else a model must hear, such as that a person changed the arguments.

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.result


class Journal(Protocol):
    @property
    def model(self) -> BaseChatModel | None:
        """The agent's model, for a tool that names none."""

    @property
    def definitions(self) -> Sequence[Definition]:
        """The agent's tools. A workflow does not list its own."""

    async def serve(self, invocation: "Invocation", driver: Driver) -> Answer:
        """The call's answer, whether recorded or new."""

    def wait(self, wait: Wait) -> Any:
        """The value that ended it. Raises LangGraph's signal while it is not over."""


def current_journal() -> Journal | None:
    run = current_run()
    if run is None:
        return None
    journal: Journal | None = run.journal
    return journal


@dataclass(frozen=True, slots=True)
class Invocation:
    definition: Definition
    args: Any  # As the caller gave them.
    mend: bool = False  # Whether near misses are repaired.
    tool_call_id: str | None = None
    injected: Mapping[str, Any] = field(default_factory=dict)
    served_role: str | None = None  # That of a caller who has no run.
    only_runs_a_graph: bool = False  # The tool does nothing itself, and its graph's calls are journalled.

    def execute(self) -> Any:
        """The result. Raises `ToolError`."""
        return run_blocking(self.answer(BLOCKING)).unwrap()

    async def answer(self, driver: Driver) -> Answer:
        journal = current_journal()
        try:
            if journal is not None:
                return await journal.serve(self, driver)
            return Answer(await self._run_unjournalled(driver))
        except ToolError as error:
            return Answer(error=error)

    def check_access(self, role: str) -> None:
        definition = self.definition
        if not definition.enabled:
            raise ToolError(f"{definition.name} is switched off and was not run.")
        if not roles.allows(role, definition.role):
            raise ToolError(
                f"{definition.name} needs the role {definition.role}, and this run has {role}. It was not run."
            )

    def accept(self) -> Json:
        args = self.definition.accept(self.args, mend=self.mend)
        if self.definition.converters:
            self.definition.for_handler(args)
        return args

    async def needs_approval(self, args: Json, call: Call, driver: Driver) -> bool:
        """The rule sees `call` as its `current_call()`."""
        rule = self.definition.approval
        if isinstance(rule, bool):
            return rule
        context = copy_context()
        outer = active_attempt.get()
        outer_role = outer.served_role if outer else None
        context.run(active_attempt.set, Attempt(call, outer_role, notes_writes=False))
        asked = await driver.call(
            lambda: rule(self.args_for_rule(args, call.variables)),
            is_async=inspect.iscoroutinefunction(rule),
            context=context,
        )
        try:
            return bool(asked.result())
        except Exception as error:
            _log.warning(
                "The approval rule of %s raised %s, so a person is asked.", self.definition.name, type(error).__name__
            )
            return True

    def args_for_rule(self, args: Json, variables: Mapping[str, Any]) -> Json:
        return self.definition.handler_args(args, variables)

    def handler(self, args: Json) -> Handler:
        return Handler(self.definition, args, self.injected, self.tool_call_id)

    async def _run_unjournalled(self, driver: Driver) -> Any:
        outer = active_attempt.get()
        outer_role = outer.served_role if outer else None
        role = self.served_role or outer_role
        self.check_access(role or "admin")
        args = self.accept()
        why_nobody_approves = _why_nobody_approves(is_inside_served_call=bool(outer_role))
        call = Call()
        if why_nobody_approves and await self.needs_approval(args, call, driver):
            raise ToolError(f"{self.definition.name} needs a person's approval{why_nobody_approves}")
        if self.definition.limits and (why_nobody_approves or self.served_role):
            raise ToolError(f"{self.definition.name} has limits, which only a run can count. It was not run.")
        while True:
            call.attempt += 1
            ending = await self.handler(args).run(Attempt(call, role), copy_context(), driver, driver.give_up)
            error = ending.error
            if error is None:
                return ending.result
            if isinstance(error, ReplyOverdue):  # Only a journal has a use for that distinction.
                raise OutcomeUnknown(str(error)) from error.__cause__
            is_failure = isinstance(error, ToolError) and not isinstance(error, OutcomeUnknown)
            if not is_failure or call.attempt > self.definition.retries:
                raise error
            await driver.wait(driver.give_up, backoff(call.attempt - 1))
            if any(flag.is_set for flag in driver.give_up):
                raise error


def _why_nobody_approves(*, is_inside_served_call: bool) -> str | None:
    """Called by hand, a tool has its caller's approval. Called by a graph or for a client, it has nobody's."""
    if is_inside_served_call:
        return ", which cannot be asked for from inside another tool here. It was not run."
    if "langgraph_node" in (var_child_runnable_config.get() or {}).get("metadata", {}):
        return " and was not run. Run this graph as an agent_runtime Workflow, which can wait for one."
    return None
