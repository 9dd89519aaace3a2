"""The `auth` setting: bearer, basic, and OAuth client credentials."""

import base64
import logging
import ssl
import threading
import time
from collections.abc import Mapping
from functools import cache
from typing import Any

import httpx

from agent_runtime.registry.classes.base import check_keys
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError, suggestion

_NEEDS = {
    "NO_AUTH": (),
    "BEARER_TOKEN": ("token",),
    "BASIC": ("username", "password"),
    "OAUTH": ("clientId", "clientSecret", "issuerIdpEndpoint"),
}
_ALIASES = {"NONE": "NO_AUTH", "BEARER": "BEARER_TOKEN", "BASIC_AUTH": "BASIC"}
_EARLY_SECONDS = 30  # A token is renewed this long before it expires.

# httpx logs each URL, and a key may stand in its query.
logging.getLogger("httpx").addFilter(lambda _: not templates.has_read_secrets())


@cache
def tls() -> ssl.SSLContext:
    """Shared, since loading the certificates takes longer than most requests."""
    return httpx.create_ssl_context()


class Auth:
    def __init__(self, settings: Any) -> None:
        if not isinstance(settings, Mapping | None):
            raise DefinitionError("'auth' must be a dict with an 'authType'.", key="auth")
        self._settings = {key: value for key, value in (settings or {}).items() if value not in (None, "", [])}
        kind = str(self._settings.get("authType", "NO_AUTH")).upper()
        self.kind = _ALIASES.get(kind, kind)
        if self.kind not in _NEEDS:
            raise DefinitionError(f"{kind!r} is not an authType. {suggestion(kind, _NEEDS)}", key="authType")
        optional = ["authType"]
        if self.kind == "OAUTH":
            optional.append("scopes")
        check_keys(self._settings, [*optional, *_NEEDS[self.kind]], required=_NEEDS[self.kind])
        self._token: tuple[dict[str, Any], str, float] | None = None
        self._lock = threading.Lock()

    def headers(self, variables: Mapping[str, Any], *, renew: bool = False) -> dict[str, str]:
        settings = templates.fill_settings(self._settings, variables)
        if self.kind == "NO_AUTH":
            return {}
        if self.kind == "BASIC":
            scheme = "Basic"
            secret = base64.b64encode(f"{settings['username']}:{settings['password']}".encode()).decode()
        elif self.kind == "OAUTH":
            scheme = "Bearer"
            secret = self._oauth(settings, renew)
        else:
            scheme = "Bearer"
            secret = str(settings["token"]).strip()
        templates.keep_secret("AUTH", secret)
        return {"Authorization": f"{scheme} {secret}"}

    def _oauth(self, settings: dict[str, Any], renew: bool) -> str:
        with self._lock:
            if renew or self._token is None or self._token[0] != settings or time.monotonic() > self._token[2]:
                self._token = (settings, *_fetch_token(settings))
            return self._token[1]


def _fetch_token(settings: dict[str, Any]) -> tuple[str, float]:
    scopes = settings.get("scopes") or ""
    if not isinstance(scopes, str):
        scopes = " ".join(scopes)
    form = {"grant_type": "client_credentials", "scope": scopes}
    try:
        reply = httpx.post(
            settings["issuerIdpEndpoint"],
            data={key: value for key, value in form.items() if value},
            auth=(settings["clientId"], settings["clientSecret"]),
            verify=tls(),
            timeout=30,
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ToolError(f"The OAuth server could not be reached: {type(error).__name__}.") from None
    try:
        granted = reply.json()
        return str(granted["access_token"]), time.monotonic() + float(granted.get("expires_in", 300)) - _EARLY_SECONDS
    except (ValueError, KeyError, TypeError):
        raise ToolError(
            f"The OAuth server gave no token (HTTP {reply.status_code}). Check the client's id and secret, "
            "and that issuerIdpEndpoint is the token endpoint."
        ) from None
