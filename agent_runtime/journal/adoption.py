"""A call of a plain LangChain tool, as the journal takes it.

The tool stays what it is. It checks its own arguments, runs on its caller's thread, and its caller gets its own result
or exception. The journal only stands around it.
"""

import re
from collections.abc import Mapping, Sequence
from contextvars import Context
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.tools import BaseTool
from pydantic import BaseModel, ValidationError

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.compat import handler_task, running_task
from agent_runtime.compat.tool_hooks import ToolRun
from agent_runtime.context import policies, run_context
from agent_runtime.context.policies import Policies
from agent_runtime.journal import known_tools, own_errors
from agent_runtime.journal.recorded_outcomes import addressed
from agent_runtime.registry.calling import langchain_tools, structured
from agent_runtime.registry.calling.attempts import Ending, Handler
from agent_runtime.registry.calling.drivers import Driver, GaveUp
from agent_runtime.registry.calling.flags import Flag
from agent_runtime.registry.calling.invocation import Answer, Invocation
from agent_runtime.registry.context import Attempt
from agent_runtime.registry.definition.definition import UNUSABLE, Definition
from agent_runtime.registry.errors import InvalidArguments, ToolError
from agent_runtime.registry.schema import results
from agent_runtime.registry.schema.data import place
from agent_runtime.registry.schema.subschemas import Json
from agent_runtime.registry.schema.validation import as_data, compile_schema, standardize

CANCEL_GRACE_SECONDS = 3.0
_PREVIEW = 2000  # Characters kept of an argument that is no data.


@dataclass(slots=True)
class _Live:
    """How its last attempt ended, if that was in this process."""

    has_output: bool = False
    output: Any = None
    error: BaseException | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class AdoptedCall(Invocation):
    run: ToolRun
    given: Json  # The arguments that its caller gave, as the journal shows them.
    live: _Live = field(default_factory=_Live)

    def accept(self) -> Json:
        if UNUSABLE in self.args:
            name, problem = self.definition.name, self.args[UNUSABLE]
            raise InvalidArguments(f"{name} was not run, because {problem}. Send the call again.")
        return dict(self.args)

    def args_for_rule(self, args: Json, variables: Mapping[str, Any]) -> Json:
        """As the tool will get them, so that a default or a number in quotes cannot slip past the rule."""
        schema: Any = self.run.tool.tool_call_schema
        if isinstance(schema, type) and issubclass(schema, BaseModel):
            return dict(schema.model_validate(args).model_dump())
        return args

    def handler(self, args: Json) -> Handler:
        run = self.run
        if args != self.given:  # A person has edited them.
            injected = {}
            if isinstance(run.input, dict):
                injected = {name: run.input[name] for name in run.input.keys() - run.own_arguments().keys()}
            run = replace(run, input=args | injected)
        return _AdoptedHandler(self.definition, args, {}, self.tool_call_id, run, self.live)

    def own_error(self, call: CallRecord) -> BaseException | None:
        """The tool's own exception, if that is how the call ended."""
        if call.state is not CallState.FAILED or not isinstance(call.raised, dict):
            return None
        return self.live.error or own_errors.rebuilt(call.raised)

    def output(self, call: CallRecord, answer: Answer) -> Any:
        """What `BaseTool.run` is to return."""
        if call.state is CallState.FAILED and isinstance(call.raised, ToolMessage):
            answer = replace(answer, result=addressed(call.raised, self.tool_call_id), error=None)
        elif answer.error is None and self.live.has_output:
            answer = replace(answer, result=self.live.output)
        elif answer.error is None:
            answer = replace(answer, result=addressed(answer.result, self.tool_call_id))
        if self.tool_call_id is None:
            return answer.unwrap()
        if isinstance(answer.result, ToolOutputMixin) and not answer.remark:
            return answer.result
        return structured.as_reply(replace(answer, excerpt=str), self.definition.name, self.tool_call_id)


class _ErrorMessage(ToolError):
    """The tool returned a message that says it failed."""

    def __init__(self, message: ToolMessage) -> None:
        super().__init__(results.as_text(message.content))
        self.message = message


@dataclass(frozen=True, slots=True)
class _AdoptedHandler(Handler):
    tool_run: ToolRun
    live: _Live

    async def run(self, attempt: Attempt, context: Context, driver: Driver, give_up: Sequence[Flag]) -> Ending:
        self.live.has_output, self.live.error = False, None
        ending = await Handler.run(self, attempt, context, driver, _give_up_on(driver, give_up))
        if isinstance(ending.error, ToolError):
            return self._with_own_error(ending, ending.error.__cause__)
        if not self.live.has_output:
            return ending
        output = self.live.output
        try:
            stored = load(dump([[[[output]]]]))[0][0][0][0]  # With room for what a graph's state puts round it.
        except Exception:
            return replace(ending, result=_stand_in(output), is_stand_in=True)
        return replace(ending, result=stored, is_stand_in=not _has_the_same_types(stored, output))

    def call_function(self, variables: Mapping[str, Any], *, prefer_async: bool) -> Any:
        """The output goes by way of `live`, since the driver would await one that is awaitable."""
        run = self.tool_run
        if not self.definition.read_only:
            run = replace(run, tool=langchain_tools.without_hiding_doubts(run.tool))
        if "config" in run.options:
            config = handler_task.bound_like_this_context(run.options["config"])
            run = replace(run, options=run.options | {"config": config})
        if prefer_async:
            return self._await_output(run)
        self._take_output(run.go_ahead())
        return None

    async def _await_output(self, run: ToolRun) -> None:
        self._take_output(await run.go_ahead())

    def _take_output(self, output: Any) -> None:
        if isinstance(output, ToolMessage) and output.status == "error":
            raise _ErrorMessage(output)
        self.live.has_output, self.live.output = True, output

    def _with_own_error(self, ending: Ending, cause: BaseException | None) -> Ending:
        self.live.has_output = False
        if isinstance(cause, _ErrorMessage):
            return replace(ending, raised=cause.message)
        if cause is None or isinstance(cause, GaveUp):
            return ending
        self.live.error = cause
        if isinstance(cause, ValidationError) and type(ending.error) is ToolError:
            # Its own text quotes the input, injected arguments and all.
            faults = "; ".join(f"{place(fault['loc'])}: {fault['msg']}" for fault in cause.errors())
            ending.error.args = (f"ValidationError in {self.definition.name}: {faults}",)
        return replace(ending, raised=own_errors.kept(cause))


def adopt(run: ToolRun, all_policies: Policies) -> AdoptedCall | None:
    """None if the call is a part of the handler that makes it."""
    tool = run.tool
    policy = all_policies.get(tool.name, {})
    if _is_part_of_its_caller(tool, has_policy=bool(policy)):
        return None
    known = known_tools.policy_of(tool)
    definition = replace(_plain_tool(), name=tool.name, handler=tool, **{**known, **policy})
    if definition.approval:
        definition = _with_schema(definition, tool)
    args = _as_shown(tool.name, run.own_arguments())
    return AdoptedCall(
        definition,
        args,
        tool_call_id=run.options.get("tool_call_id"),
        only_runs_a_graph=known is known_tools.CARRIES_ON_INSIDE and definition.on_crash == "retry",
        run=run,
        given=args,
    )


def _is_part_of_its_caller(tool: BaseTool, *, has_policy: bool) -> bool:
    """A registry tool's keys, and its idempotency key, speak for all that its handler does itself."""
    around = run_context.get().place
    caller = around.handler if around else None
    if caller is None or caller.namespace != running_task.namespace():
        return False
    return caller.runs == tool.name or not (caller.is_adopted or has_policy)


@cache
def _plain_tool() -> Definition:
    return policies.blank_definition("plain", {"role": "observer"})


def _with_schema(definition: Definition, tool: BaseTool) -> Definition:
    """For the form in which a person edits the arguments. The tool still has the last word on them."""
    try:
        schema = compile_schema(standardize(langchain_tools.schema_of(tool)), takes_others=False)
        return replace(definition, schema=schema)
    except Exception:  # It may take objects that no JSON schema describes.
        return definition


def _as_shown(name: str, args: dict[Any, Any]) -> Json:
    """A node may pass a plain tool anything. What is no data, or is too large, is known by its text."""
    try:
        return as_data(name, args)
    except InvalidArguments:
        return {str(key): _argument_as_shown(name, value) for key, value in args.items()}


def _argument_as_shown(name: str, value: Any) -> Any:
    try:
        return as_data(name, {"value": value})["value"]
    except InvalidArguments:
        text = results.as_text(results.describe(value))[:_PREVIEW]
        return re.sub(r" at 0x[0-9a-f]+", "", text)  # An address would differ each time.


def _has_the_same_types(stored: Any, output: Any) -> bool:
    """The object of an SDK that is a dict underneath, with attributes of its own, reads back as a plain dict."""
    if type(stored) is not type(output):
        return isinstance(output, str)
    if isinstance(output, dict):
        return all(map(_has_the_same_types, stored.values(), output.values()))
    if isinstance(output, list | tuple):
        return all(map(_has_the_same_types, stored, output))
    return True


def _stand_in(value: Any) -> Any:
    if isinstance(value, ToolMessage):
        return ToolMessage(results.as_text(value.content), tool_call_id=value.tool_call_id, name=value.name)
    return f"<{type(value).__qualname__}>"


def _give_up_on(driver: Driver, abandoned: Sequence[Flag]) -> Sequence[Flag]:
    """A sync tool stays on its caller's thread. An async one is cancelled a little after its caller is."""
    loop = driver.loop
    if loop is None:
        return ()
    late = Flag()

    def start_grace() -> None:
        loop.call_later(CANCEL_GRACE_SECONDS, late.set)

    for cancelled in driver.give_up:
        cancelled.listen(start_grace)
    return [*abandoned, late]
