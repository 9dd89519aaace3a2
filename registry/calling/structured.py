"""A definition as a LangChain `StructuredTool`."""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from functools import cached_property
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.types import Command
from pydantic import Field, SkipValidation

from agent_runtime.registry.calling import drivers, langchain_tools
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.context import active_journal
from agent_runtime.registry.definition import wire
from agent_runtime.registry.definition.args_model import args_model
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema import results
from agent_runtime.registry.schema.subschemas import Json


class RegistryTool(StructuredTool):
    """Shows the schema as declared, and hands the arguments over as one dict, so that any name can be an argument."""

    definition: SkipValidation[Any] = Field(exclude=True, repr=False)

    @property
    def tool_call_schema(self) -> Json:
        return self._shown

    @property
    def args(self) -> Json:
        return dict(self._shown["properties"])

    @cached_property
    def _shown(self) -> Json:
        return wire.for_langchain(self.definition)

    @cached_property
    def _injected(self) -> frozenset[str]:
        handler = self.definition.handler
        return langchain_tools.injected_names(handler) if isinstance(handler, BaseTool) else frozenset()

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return await BaseTool.ainvoke(self, input, config, **kwargs)

    def _filter_injected_args(self, tool_input: Json) -> Json:
        return {name: value for name, value in tool_input.items() if name not in self._injected}

    def _to_args_and_kwargs(self, tool_input: str | Json, tool_call_id: str | None) -> tuple[tuple[Any, ...], Json]:
        args: Any = tool_input
        injected = {}
        if isinstance(args, str) and len(self.args) == 1:  # LangChain's shorthand for a tool with one argument.
            args = {next(iter(self.args)): args}
        elif isinstance(args, dict) and self._injected:
            args, injected = (
                self._filter_injected_args(args),
                {name: args[name] for name in self._injected & args.keys()},
            )
        return (Invocation(self.definition, args, mend=True, tool_call_id=tool_call_id, injected=injected),), {}

    def _run(self, invocation: Invocation) -> Any:  # type: ignore[override]
        if invocation.tool_call_id is None:
            return invocation.execute()
        return as_reply(invocation.execute, self.name, invocation.tool_call_id)

    async def _arun(self, invocation: Invocation) -> Any:  # type: ignore[override]
        return await drivers.from_async(lambda loop, flag: self._run(replace(invocation, loop=loop, cancelled=(flag,))))


def as_structured_tool(definition: Definition) -> RegistryTool:
    common: Json = {"name": definition.wire_name, "description": definition.description, "definition": definition}
    if isinstance(original := definition.handler, BaseTool):
        # ToolNode reads the original's schema and functions to learn what to inject.
        kept = ("return_direct", "tags", "metadata", "extras", "func", "coroutine")
        own = None if isinstance(original.args_schema, dict) else original.args_schema
        common |= {name: getattr(original, name, None) for name in kept}
        return RegistryTool(**common, args_schema=own or args_model(definition))
    return RegistryTool(**common, args_schema=args_model(definition))


def as_reply(execute: Callable[[], Any], name: str, tool_call_id: str) -> Any:
    """A call's outcome as a message for the model. An error is a result too."""
    context = copy_context()
    reply = context.run(_reply, execute, name, tool_call_id)
    journal = active_journal.get()
    remark = context.run(journal.remark) if journal else None
    return _with_remark(reply, remark) if remark else reply


def _with_remark(reply: Any, remark: str) -> Any:
    """A command carries the model's message inside its update."""
    if isinstance(reply, list):
        return [_with_remark(part, remark) for part in reply]
    if isinstance(reply, Command) and isinstance(reply.update, dict) and "messages" in reply.update:
        return replace(reply, update=reply.update | {"messages": _with_remark(reply.update["messages"], remark)})
    if isinstance(reply, dict) and reply.get("role") == "tool":
        return reply | {"content": _content_with(reply.get("content", ""), remark)}
    if isinstance(reply, ToolMessage):
        return reply.model_copy(update={"content": _content_with(reply.content, remark)})
    return reply


def _content_with(content: Any, remark: str) -> Any:
    if isinstance(content, list):
        return [{"type": "text", "text": remark}, *content]
    return f"{remark}\n{content}"


def _reply(execute: Callable[[], Any], name: str, tool_call_id: str) -> Any:
    journal = active_journal.get()
    excerpt = journal.excerpt if journal else str
    try:
        result = execute()
    except ToolError as error:
        return ToolMessage(
            excerpt(results.as_text(f"Error: {error}")), tool_call_id=tool_call_id, name=name, status="error"
        )
    if isinstance(result, ToolMessage):
        content = _shortened(result.content, excerpt)
        return result.model_copy(update={"content": content, "tool_call_id": tool_call_id, "name": name})
    if isinstance(result, ToolOutputMixin) or (
        isinstance(result, list) and result and all(isinstance(part, ToolOutputMixin) for part in result)
    ):
        return result
    if results.is_content_blocks(result):
        return ToolMessage(_shortened(result, excerpt), tool_call_id=tool_call_id, name=name)
    return ToolMessage(excerpt(results.as_text(result)), tool_call_id=tool_call_id, name=name)


def _shortened(content: Any, excerpt: Callable[[str], str]) -> Any:
    if not results.is_content_blocks(content):
        return excerpt(content) if isinstance(content, str) else content
    whole = results.text_of_blocks(content)
    if (shown := excerpt(whole)) == whole:
        return content
    return [{"type": "text", "text": shown}, *(block for block in content if block["type"] != "text")]
