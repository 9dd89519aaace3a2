"""Whether an MCP call that gave no result was refused, or may have run."""

from contextvars import ContextVar

import httpx2
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types import CONNECTION_CLOSED, INTERNAL_ERROR, INVALID_REQUEST, PARSE_ERROR, REQUEST_TIMEOUT

from agent_runtime.registry.calling import outcomes
from agent_runtime.registry.errors import OutcomeUnknown, ToolError

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)
# The server broke down, a gateway gave up on it, or the SDK could not read its reply.
_NOT_REFUSALS = (CONNECTION_CLOSED, INTERNAL_ERROR, PARSE_ERROR, REQUEST_TIMEOUT)

# The replies to one call's requests. The SDK gives the same error for a 429 and for a 504, so only these can tell.
http_responses: ContextVar[list[httpx2.Response] | None] = ContextVar("agent_runtime_mcp_responses", default=None)


async def note_response(response: httpx2.Response) -> None:
    responses = http_responses.get()
    if responses is not None and response.request.method == "POST":
        responses.append(response)


def tool_error(error: Exception, responses: list[httpx2.Response]) -> ToolError:
    if isinstance(error, ConnectionClosedError):
        if not responses and isinstance(error.__cause__, _NEVER_SENT):
            return ToolError("The MCP server could not be reached.")
        return OutcomeUnknown("The MCP server went away before it answered.")
    if not isinstance(error, MCPError):
        return OutcomeUnknown(f"The MCP server's reply could not be read ({type(error).__name__}).")
    if responses and not responses[-1].is_success:
        status, headers = responses[-1].status_code, responses[-1].headers
        if outcomes.of_status(status, has_retry_after="Retry-After" in headers) is outcomes.Outcome.FAILED:
            return ToolError(f"The MCP server refused, with HTTP {status}: {error}")
        said = f"The call was sent to the MCP server, and was answered with HTTP {status}: {error}"
        return outcomes.doubt_after(status, said)
    # After a 2xx, INVALID_REQUEST is the SDK's own word for a reply that holds no answer.
    if error.code in _NOT_REFUSALS or (responses and error.code == INVALID_REQUEST):
        return OutcomeUnknown(f"The call was sent to the MCP server, which gave no usable answer: {error}")
    return ToolError(f"The MCP server refused: {error}")
