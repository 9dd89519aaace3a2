"""Asking an MCP server for its tools. One that is broken costs only itself."""

import logging
from typing import Any

from mcp import Client
from mcp.shared.exceptions import MCPError
from mcp.types import PaginatedRequestParams
from mcp_types.methods import validate_server_result
from pydantic import ValidationError

from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema.data import place

MAX_PAGES = 1000

_log = logging.getLogger("agent_runtime.registry")


async def all_tools(client: Client) -> list[dict[str, Any]]:
    """As JSON data."""
    tools: list[dict[str, Any]] = []
    cursor = None
    for _ in range(MAX_PAGES):
        try:
            page = await client.session.list_tools(params=PaginatedRequestParams(cursor=cursor))
        except MCPError:
            if cursor == "":  # An empty cursor is a cursor, but some servers mean by it that there is no more.
                return tools
            raise
        tools += [tool.model_dump(by_alias=True) for tool in page.tools]
        if page.next_cursor is None or page.next_cursor == cursor == "":
            return tools
        cursor = page.next_cursor
    raise ToolError(f"The MCP server lists more than {MAX_PAGES} pages of tools.")


async def without_broken_tools(message: Any, call_next: Any) -> Any:
    """Middleware, since the SDK would refuse the whole page."""
    page = await call_next(message)
    if message.method != "tools/list" or not isinstance(page.get("tools"), list):
        return page
    kept = []
    for tool in map(_as_we_use_it, page["tools"]):
        try:
            validate_server_result(message.method, message.context.protocol_version, page | {"tools": [tool]})
            kept.append(tool)
        except ValidationError as error:
            fault = error.errors()[0]
            name = tool.get("name") if isinstance(tool, dict) else None
            _log.warning("An MCP tool is left out. Tool %r, at %s: %s.", name, place(fault["loc"][2:]), fault["msg"])
    return page | {"tools": kept}


def _as_we_use_it(tool: Any) -> Any:
    if not isinstance(tool, dict):
        return tool
    tool = {key: value for key, value in tool.items() if key != "outputSchema"}
    if isinstance(tool.get("inputSchema"), dict):
        tool["inputSchema"] = {"type": "object", **tool["inputSchema"]}
    return tool
