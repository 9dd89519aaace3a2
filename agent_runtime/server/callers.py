"""Who is calling: by a token or a JWT that the environment allows, or by the program's own function."""

import inspect
import os
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from agent_runtime import Principal
from agent_runtime.principals import Actor, actor_of
from agent_runtime.server import access, issuer
from agent_runtime.server.replies import Refused

Auth: TypeAlias = Callable[[Request], Principal | Awaitable[Principal | None] | None]


class Callers(Protocol):
    async def of(self, request: Request) -> Actor:
        """Raises an `HTTPException`."""


class ByEnvironment:
    def __init__(self, *, makes_a_token: bool) -> None:
        self._issuer = issuer.from_environment()
        self.tokens = access.Tokens(os.environ.get(access.VARIABLE, ""), makes_one=makes_a_token and not self._issuer)
        self.lets_nobody_in = not (self._issuer or self.tokens.are_any)

    async def of(self, request: Request) -> Actor:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if not scheme:  # As LangGraph's clients send it.
            scheme, token = "bearer", request.headers.get("x-api-key", "")
        token = token.strip()
        if not token:
            raise Refused(401, "Send a token, as in Authorization: Bearer TOKEN, or X-Api-Key: TOKEN.")
        actor = self.tokens.actor_of(token) if scheme.lower() == "bearer" else None
        if actor is not None:
            return actor
        if self._issuer is None or scheme.lower() != "bearer":
            raise Refused(401, "The token is not valid here.")
        return actor_of(await run_in_threadpool(self._issuer.principal_of, token))


class ByFunction:
    def __init__(self, auth: Auth) -> None:
        self._auth = auth

    async def of(self, request: Request) -> Actor:
        found: object
        if inspect.iscoroutinefunction(self._auth):
            found = self._auth(request)
        else:
            found = await run_in_threadpool(self._auth, request)
        if inspect.isawaitable(found):
            found = await found
        if found is None:
            raise Refused(401, "You are not signed in here.")
        if not isinstance(found, Principal):
            raise Refused(500, f"The server's auth function must give a Principal or None, not {type(found).__name__}.")
        return actor_of(found)
