"""JSON replies, and the status that each error calls for."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from agent_runtime import ThreadBusy, UnknownThread
from agent_runtime.checkpointers.errors import StorageError, Unstorable
from agent_runtime.display.data import plain
from agent_runtime.principals import Actor

MAX_BODY_BYTES = 10_000_000
TOO_LARGE = f"The body is larger than the limit of {MAX_BODY_BYTES:,} bytes."

EXPECTED = (HTTPException, RequestValidationError, UnknownThread, ThreadBusy, StorageError, PermissionError, ValueError)

_STATUSES = {
    UnknownThread: 404,
    ThreadBusy: 409,
    Unstorable: 422,
    StorageError: 503,
    PermissionError: 403,
    ValueError: 422,
}
_WORDS = {
    400: "The body is not JSON in UTF-8, or is nested too deeply.",
    404: "There is no such route. The routes are listed at /api/openapi.json.",
    413: TOO_LARGE,
}

_log = logging.getLogger("agent_runtime.server")


class Refused(HTTPException):
    """A request that is turned down, in our own words."""


def as_json(value: Any) -> str:
    return json.dumps(plain(value))  # In ASCII, which can hold even a lone surrogate.


def reply(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(as_json(value), status, headers, "application/json")


def refusal(status: int, text: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply({"error": text}, status, headers)


async def for_error(request: Request, error: Exception) -> Response:
    if isinstance(error, Refused):
        return refusal(error.status_code, _for_caller(request, error.detail))
    if isinstance(error, HTTPException):
        status = error.status_code
        text = _WORDS.get(status, f"{error.detail}.")
        if status == 400:
            status = 422
        return refusal(status, text, error.headers)
    if isinstance(error, RequestValidationError):
        is_of_our_api = request.scope["path"].removeprefix(request.scope["root_path"]).startswith("/api/")
        return refusal(422, " ".join(_fault(one, is_of_our_api=is_of_our_api) for one in error.errors()[:20]))
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            if status == 503:
                _log.warning("%s", error)
            return refusal(status, _for_caller(request, str(error)))
    return refusal(500, "The server failed. Its log has the cause.")


def as_told_to(caller: Actor, text: str, location: str) -> str:
    """Where the database lies is no tenant's business."""
    return text if caller.tenant is None else text.replace(location, "the database")


def _for_caller(request: Request, text: str) -> str:
    caller = getattr(request.state, "caller", None)
    return text if caller is None else as_told_to(caller, text, request.app.state.host.runs.location)


def _fault(fault: Mapping[str, Any], *, is_of_our_api: bool) -> str:
    where, *path = fault["loc"]
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {path[0]}."
    if fault["type"] == "extra_forbidden" and not is_of_our_api:
        return f"{'.'.join(map(str, path))[:100]}: this option is not supported."
    if fault["type"] == "value_error" and not path:
        return str(fault["ctx"]["error"])
    if where == "body" and not path:
        return "The body must be a JSON object, sent with Content-Type: application/json."
    return f"{'.'.join(map(str, path))[:100]}: {fault['msg']}."
