"""Lets a crash test lose the reply to an HTTP request in its own process, as if the connection had broken just then.

It must be installed before the first handler runs, so that the wrappers which note a handler's writes are outside it.
"""

import sys
from collections.abc import Callable
from typing import Any

from agent_runtime.registry.compat import checks

IsLost = Callable[[str], bool]  # Given the method of a request that has been answered.

LOST = "The crash test has lost the reply."


def install(is_lost: IsLost) -> None:
    """Only for the clients that the program has imported. requests, urllib3 and urllib all send through http.client."""
    _in_http_client(is_lost)
    for module in sys.modules.keys() & {"httpx", "httpx2"}:
        _in_httpx(module, is_lost)
    if "aiohttp" in sys.modules:
        _in_aiohttp(is_lost)


def _in_http_client(is_lost: IsLost) -> None:
    original = checks.need("http.client", "HTTPConnection.getresponse")

    def getresponse(connection: Any, *args: Any, **options: Any) -> Any:
        response = original(connection, *args, **options)
        if is_lost(response._method):
            connection.close()
            raise ConnectionResetError(LOST)
        return response

    checks.patch(checks.need("http.client", "HTTPConnection"), "getresponse", getresponse)


def _in_httpx(module: str, is_lost: IsLost) -> None:
    transport, async_transport = checks.need(module, "HTTPTransport"), checks.need(module, "AsyncHTTPTransport")
    original, async_original = transport.handle_request, async_transport.handle_async_request
    error = checks.need(module, "ReadError")

    def handle_request(sender: Any, request: Any) -> Any:
        response = original(sender, request)
        if is_lost(request.method):
            response.close()
            raise error(LOST, request=request)
        return response

    async def handle_async_request(sender: Any, request: Any) -> Any:
        response = await async_original(sender, request)
        if is_lost(request.method):
            await response.aclose()
            raise error(LOST, request=request)
        return response

    checks.patch(transport, "handle_request", handle_request)
    checks.patch(async_transport, "handle_async_request", handle_async_request)


def _in_aiohttp(is_lost: IsLost) -> None:
    original = checks.need("aiohttp", "ClientResponse.start")
    error = checks.need("aiohttp", "ServerDisconnectedError")

    async def start(response: Any, *args: Any, **options: Any) -> Any:
        started = await original(response, *args, **options)
        if is_lost(response.method):
            raise error(LOST)
        return started

    checks.patch(checks.need("aiohttp", "ClientResponse"), "start", start)
