"""An MCP server on the official SDK: over stdio, or with a port as its argument, over streamable HTTP."""

import os
import sys

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

TEXT = {"type": "object", "properties": {"text": {"type": "string"}, "loud": {"type": "boolean"}}}
TOOLS = [
    types.Tool(name="pid", input_schema={"type": "object"}, annotations=types.ToolAnnotations(read_only_hint=True)),
    types.Tool(
        name="echo",
        description="Say it back.",
        input_schema=TEXT,
        annotations=types.ToolAnnotations(idempotent_hint=True),
    ),
    *(types.Tool(name=name, input_schema={"type": "object"}) for name in ("fail", "picture", "die", "secret", "stall")),
    types.Tool(name="broken", input_schema={"type": "object", "properties": {"a": {"$ref": "#/gone"}}}),
]


async def list_tools(context, params):
    start = int(params.cursor) if params and params.cursor else 0
    return types.ListToolsResult(
        tools=TOOLS[start : start + 2], next_cursor=str(start + 2) if start + 2 < len(TOOLS) else None
    )


async def call_tool(context, params):
    if params.name == "die":
        os._exit(1)
    if params.name == "stall":
        with open("stalled", "a") as mark:
            mark.write("once ")
        await anyio.sleep(60)
    headers = getattr(context.request, "headers", {})
    said = {
        "pid": os.getpid(),
        "echo": params.arguments,
        "secret": os.environ.get("SECRET") or headers.get("authorization"),
    }
    content = [types.TextContent(type="text", text=str(said.get(params.name, params.name)))]
    if params.name == "picture":
        content.append(types.ImageContent(type="image", data="aGk=", mime_type="image/png"))
    return types.CallToolResult(content=content, is_error=params.name == "fail")


server = Server("stand-in", instructions="Speak softly.", on_list_tools=list_tools, on_call_tool=call_tool)


async def over_stdio():
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


if __name__ == "__main__":
    if sys.argv[1:]:
        import uvicorn

        uvicorn.run(server.streamable_http_app(), host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
    else:
        anyio.run(over_stdio)
