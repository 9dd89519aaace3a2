"""Names of tools and arguments that one provider refuses. They differ only on the way there and back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, ToolCall, ToolMessage

from agent_runtime.model.call_blocks import with_calls
from agent_runtime.model.providers import Provider

_LONGEST = 64
_ODD_IN_AN_ARGUMENT = {
    Provider.ANTHROPIC: re.compile(r"[^a-zA-Z0-9_.-]"),
    Provider.BEDROCK: re.compile(r"[^a-zA-Z0-9_.-]"),
    Provider.GEMINI: re.compile(r"[^a-zA-Z0-9_]"),
}


@dataclass(slots=True)
class Names:
    provider: Provider
    _tools: dict[str, str] = field(default_factory=dict)  # What is sent, by the true name.
    _arguments: dict[str, dict[str, str]] = field(default_factory=dict)  # The same for each tool's arguments.

    def for_tool(self, function: dict[str, Any], all_tools: Iterable[str | None]) -> dict[str, Any]:
        """A tool in OpenAI's form, as it is sent. Its calls are renamed from now on."""
        if self.provider not in _ODD_IN_AN_ARGUMENT:
            return function
        name, schema = function["name"], function["parameters"]
        if self._start(name) != name:
            self._tools[name] = _unlike(self._start(name), all_tools)
        renamed: dict[str, str] = {}
        for argument in schema["properties"]:
            allowed = self._start(_ODD_IN_AN_ARGUMENT[self.provider].sub("_", argument) or "_")[:_LONGEST]
            if allowed != argument:
                renamed[argument] = _unlike(allowed, [*schema["properties"], *renamed.values()])
        if renamed:
            self._arguments[name] = renamed
            schema = schema | {"properties": _with_keys(schema["properties"], renamed)}
            schema["required"] = [renamed.get(argument, argument) for argument in schema.get("required", ())]
        return function | {"name": self._tools.get(name, name), "parameters": schema}

    def as_sent(self, messages: list[AnyMessage]) -> list[AnyMessage]:
        if not self._arguments and self.provider is not Provider.GEMINI:
            return messages
        return [self._message_as_sent(message) for message in messages]

    def as_meant(self, name: str, args: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        name = _inverted(self._tools).get(name, name)
        return name, _with_keys(args, _inverted(self._arguments.get(name, {})))

    def _message_as_sent(self, message: AnyMessage) -> AnyMessage:
        if isinstance(message, ToolMessage) and message.name:
            return message.model_copy(update={"name": self._tool_as_sent(message.name)})
        if not isinstance(message, AIMessage) or not message.tool_calls:
            return message
        calls = []
        for call in message.tool_calls:
            args = _with_keys(call["args"], self._arguments.get(call["name"], {}))
            calls.append(ToolCall(name=self._tool_as_sent(call["name"]), args=args, id=call["id"], type="tool_call"))
        return with_calls(message, [call["id"] for call in calls], calls)

    def _tool_as_sent(self, name: str) -> str:
        return self._tools.get(name) or self._start(name)

    def _start(self, name: str) -> str:
        if self.provider is Provider.GEMINI and not re.match("[a-zA-Z_]", name):
            return f"_{name}"
        return name


def _unlike(name: str, others: Iterable[str | None]) -> str:
    taken = set(others)
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name[: _LONGEST - 5]}_{number}"
    return free


def _with_keys(values: dict[str, Any], keys: dict[str, str]) -> dict[str, Any]:
    return {keys.get(key, key): value for key, value in values.items()}


def _inverted(names: dict[str, str]) -> dict[str, str]:
    return {sent: name for name, sent in names.items()}
