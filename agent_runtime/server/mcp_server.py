"""A registry's tools for an MCP client, over stdio. A call is checked as a model's would be, but not journalled."""

import json
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry
from agent_runtime.registry.calling.drivers import run_on_loop
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.classes.mcp import OUTCOME_UNKNOWN
from agent_runtime.registry.context import Call
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.definition.holders import definitions_of, usable_by
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.registry.errors import suggestion
from agent_runtime.registry.notebook.markup import visible
from agent_runtime.registry.schema import results

_MAX_OPEN_QUESTIONS = 1000
_YES_OR_NO = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Approve this call", "default": False}},
    "required": ["approve"],
}

Context = ServerRequestContext[Any, Any]


def serve(tools: ToolRegistry, role: str) -> None:
    offer = _Offer(tools, role_name(role))
    server = Server(
        "agent-runtime",
        version=version("durable-agent-runtime"),
        instructions=offer.guidelines or None,
        on_list_tools=offer.list_tools,
        on_call_tool=offer.call_tool,
    )

    async def over_stdio() -> None:
        async with stdio_server() as (read, write):
            with redirect_stdout(sys.stderr):  # What a handler leaves in the buffer would reach the wire at exit.
                await server.run(read, write, server.create_initialization_options())

    anyio.run(over_stdio)


@contextmanager
def wire_kept_clean() -> Iterator[None]:
    """While tools load, what they or their subprocesses print goes to standard error."""
    wire = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(wire, 1)
        os.close(wire)


class _Offer:
    def __init__(self, tools: ToolRegistry, role: str) -> None:
        self._role = role
        self._all = {definition.wire_name: definition for definition in definitions_of(tools)}
        self._usable = usable_by(role, tools)
        self._titles = {name: tools.describe(name)["display_name"] for name in tools}
        kits = dict.fromkeys(one.origin.toolkit[1] for one in self._usable if one.origin.toolkit)
        self.guidelines = "\n\n".join(filter(None, kits))
        self._asked: dict[str, str] = {}  # The question that each one-time ticket stands for.
        self._started: dict[str, int] = {}

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[self._listed(definition) for definition in self._usable])

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        definition = self._all.get(params.name)
        if definition is None:
            hint = suggestion(params.name, [one.wire_name for one in self._usable])
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}. {hint}")
        try:
            invocation = Invocation(definition, params.arguments or {}, mend=True)
            invocation.check_access(self._role)
            args = await anyio.to_thread.run_sync(invocation.accept)
            if await run_on_loop(partial(invocation.needs_approval, args, Call())):
                if definition.terms:
                    raise ToolError(f"{definition.name} has terms for its approval, which only a run can keep to.")
                question = await self._approval(context, params, definition.name, args)
                if question:
                    return question
            self._count(definition)
            return _result(await anyio.to_thread.run_sync(Invocation(definition, args, served_role=self._role).execute))
        except OutcomeUnknown as error:
            return _error(f"Outcome unknown: the call may or may not have taken effect. {error}", in_doubt=True)
        except ToolError as error:
            return _error(str(error))

    async def _approval(
        self, context: Context, params: types.CallToolRequestParams, tool: str, args: Any
    ) -> types.InputRequiredResult | None:
        """Returns a question that the client is to come back with, or None once its user has approved this call."""
        can_ask = getattr(context.session.client_capabilities, "elicitation", None)
        if can_ask is None or (can_ask.form is None and can_ask.url is not None):
            raise ToolError(f"{tool} needs a person's approval, which this MCP client cannot ask for. It was not run.")
        text = visible(
            f"Approve this call of {tool}?\n{json.dumps(args, indent=2, ensure_ascii=False, sort_keys=True)}"
        )
        answer: Any
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            try:
                answer = await context.session.elicit_form(text, _YES_OR_NO, context.request_id)
            except MCPError:
                answer = None
        elif self._asked.pop(params.request_state or "", None) == text:
            answer = (params.input_responses or {}).get("approval")
        else:
            ticket = secrets.token_urlsafe()
            self._asked[ticket] = text
            if len(self._asked) > _MAX_OPEN_QUESTIONS:
                del self._asked[next(iter(self._asked))]
            form = types.ElicitRequestFormParams(message=text, requested_schema=_YES_OR_NO)
            return types.InputRequiredResult(
                input_requests={"approval": types.ElicitRequest(params=form)}, request_state=ticket
            )
        is_accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept"
        if not (is_accepted and (answer.content or {}).get("approve") is True):
            raise ToolError(f"A person did not approve this call of {tool}, so it was not run.")
        return None

    def _count(self, definition: Definition) -> None:
        started = self._started.get(definition.name, 0)
        if definition.max_calls is not None and started >= definition.max_calls:
            raise ToolError(f"{definition.name} was not run: it has reached its limit of {started} calls.")
        self._started[definition.name] = started + 1

    def _listed(self, definition: Definition) -> types.Tool:
        return types.Tool(
            name=definition.wire_name,
            title=self._titles[definition.name],
            description=definition.description,
            input_schema={"properties": {}, **definition.schema.json, "type": "object"},
        )


def _result(result: Any) -> types.CallToolResult:
    if getattr(result, "type", None) == "tool":  # A LangChain tool's message.
        result = result.content
    if results.is_content_blocks(result):
        blocks = result
    else:
        blocks = [{"type": "text", "text": result}]
    return types.CallToolResult(content=[_content(block) for block in blocks])


def _content(block: dict[str, Any]) -> types.ContentBlock:
    has_data = {"base64", "mime_type"} <= block.keys()
    if block["type"] == "image" and has_data:
        return types.ImageContent(data=block["base64"], mime_type=block["mime_type"])
    if block["type"] == "audio" and has_data:
        return types.AudioContent(data=block["base64"], mime_type=block["mime_type"])
    if block["type"] == "text":
        return types.TextContent(text=results.as_text(block["text"]))
    return types.TextContent(text=results.as_text(block))


def _error(text: str, *, in_doubt: bool = False) -> types.CallToolResult:
    meta = {OUTCOME_UNKNOWN: True} if in_doubt else None
    return types.CallToolResult(content=[types.TextContent(text=results.as_text(text))], is_error=True, _meta=meta)
