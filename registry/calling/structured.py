"""A definition as a LangChain `StructuredTool`."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.tools import BaseTool
from langgraph.types import Command
from pydantic import Field, SkipValidation

from agent_runtime.registry.calling import langchain_tools
from agent_runtime.registry.calling.drivers import BLOCKING, run_blocking, run_on_loop
from agent_runtime.registry.calling.invocation import Answer, Invocation
from agent_runtime.registry.compat.langchain_tool import RawInputTool
from agent_runtime.registry.definition import wire
from agent_runtime.registry.definition.args_model import args_model
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.schema import results
from agent_runtime.registry.schema.subschemas import Json


class RegistryTool(RawInputTool):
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
        if isinstance(handler, BaseTool):
            return langchain_tools.injected_names(handler)
        return frozenset()

    def without_injected(self, tool_input: Json) -> Json:
        return {name: value for name, value in tool_input.items() if name not in self._injected}

    def request_for(self, tool_input: str | Json, tool_call_id: str | None) -> Invocation:
        args: Any = tool_input
        injected = {}
        if isinstance(args, str) and len(self.args) == 1:  # LangChain's shorthand for a tool with one argument.
            args = {next(iter(self.args)): args}
        elif isinstance(args, dict) and self._injected:
            injected = {name: args[name] for name in self._injected & args.keys()}
            args = self.without_injected(args)
        return Invocation(self.definition, args, mend=True, tool_call_id=tool_call_id, injected=injected)

    def _run(self, invocation: Invocation) -> Any:  # type: ignore[override]
        return self._output(invocation, run_blocking(invocation.answer(BLOCKING)))

    async def _arun(self, invocation: Invocation) -> Any:  # type: ignore[override]
        return self._output(invocation, await run_on_loop(invocation.answer))

    def _output(self, invocation: Invocation, answer: Answer) -> Any:
        if invocation.tool_call_id is None:
            return answer.unwrap()
        return as_reply(answer, self.name, invocation.tool_call_id)


def as_structured_tool(definition: Definition) -> RegistryTool:
    common: Json = {"name": definition.wire_name, "description": definition.description, "definition": definition}
    original = definition.handler
    if isinstance(original, BaseTool):
        # ToolNode reads the original's schema and functions to learn what to inject.
        kept = ("return_direct", "tags", "metadata", "extras", "func", "coroutine")
        common |= {name: getattr(original, name, None) for name in kept}
        if original.args_schema and not isinstance(original.args_schema, dict):
            return RegistryTool(**common, args_schema=original.args_schema)
    return RegistryTool(**common, args_schema=args_model(definition))


def as_reply(answer: Answer, name: str, tool_call_id: str) -> Any:
    """A call's answer as a message for the model. An error is a result too."""
    reply = _reply(answer, name, tool_call_id)
    if answer.remark:
        return _with_contents(reply, partial(_content_with, remark=answer.remark))
    return reply


def addressed_to(tool_call_id: str, message: ToolMessage) -> ToolMessage:
    """As the answer to another call it is another message. With its old id, it would replace that one in a history."""
    if message.tool_call_id == tool_call_id:
        return message.model_copy()
    return message.model_copy(update={"tool_call_id": tool_call_id, "id": str(uuid.uuid4())})


def is_command(result: Any) -> bool:
    """Or a list of commands and messages. A graph takes these as they are."""
    if isinstance(result, list):
        return bool(result) and all(isinstance(part, ToolOutputMixin) for part in result)
    return isinstance(result, ToolOutputMixin)


def contents_in(reply: Any) -> list[Any]:
    """Those of its messages for the model."""
    found: list[Any] = []
    _with_contents(reply, found.append)
    return found


def _with_contents(reply: Any, change: Callable[[Any], Any]) -> Any:
    """A command carries the model's message inside its update."""
    if isinstance(reply, list):
        return [_with_contents(part, change) for part in reply]
    if isinstance(reply, Command) and isinstance(reply.update, dict) and "messages" in reply.update:
        return replace(reply, update=reply.update | {"messages": _with_contents(reply.update["messages"], change)})
    if isinstance(reply, dict) and reply.get("role") == "tool":
        return reply | {"content": change(reply.get("content", ""))}
    if isinstance(reply, ToolMessage):
        return reply.model_copy(update={"content": change(reply.content)})
    return reply


def _content_with(content: Any, remark: str) -> Any:
    if isinstance(content, list):
        return [{"type": "text", "text": remark}, *content]
    return f"{remark}\n{content}"


def _reply(answer: Answer, name: str, tool_call_id: str) -> Any:
    result, excerpt = answer.result, answer.excerpt
    if answer.error is not None:
        text = excerpt(results.as_text(f"Error: {answer.error}"))
        return ToolMessage(text, tool_call_id=tool_call_id, name=name, status="error")
    if isinstance(result, ToolMessage):
        content = _shortened(result.content, excerpt)
        return addressed_to(tool_call_id, result).model_copy(update={"content": content, "name": name})
    if is_command(result):
        return _with_contents(result, partial(_shortened, excerpt=excerpt))
    if results.is_content_blocks(result):
        return ToolMessage(_shortened(result, excerpt), tool_call_id=tool_call_id, name=name)
    return ToolMessage(excerpt(results.as_text(result)), tool_call_id=tool_call_id, name=name)


def _shortened(content: Any, excerpt: Callable[[str], str]) -> Any:
    if isinstance(content, str):
        return excerpt(content)
    if not results.is_content_blocks(content):
        text = results.as_text(content)
        return content if excerpt(text) == text else excerpt(text)
    whole = results.text_of_blocks(content)
    shown = excerpt(whole)
    if shown == whole:
        return content
    return [{"type": "text", "text": shown}, *(block for block in content if block["type"] != "text")]
