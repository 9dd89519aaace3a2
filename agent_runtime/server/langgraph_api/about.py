"""What clients ask before anything else. Neither route needs a token."""

from importlib.metadata import version

from fastapi import Request
from starlette.responses import Response

from agent_runtime.server.api import health
from agent_runtime.server.langgraph_api import routing

routes = routing.router()


@routes.get("/ok")
async def is_ok(request: Request) -> Response:
    await health(request)
    return routing.reply({"ok": True})


@routes.get("/info")
async def get_info() -> Response:
    flags = {"assistants": True, "crons": True, "strict_resume": True}
    return routing.reply({"name": "agent-runtime", "version": version("durable-agent-runtime"), "flags": flags})
