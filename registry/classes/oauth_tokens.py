"""Tokens by OAuth's client credentials. All the tools that have the same credentials share one."""

import math
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

import httpx

from agent_runtime.registry.classes.http_request import tls
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import ToolError

_EARLY_SECONDS = 30  # A token is renewed this long before it expires.
_USUAL_SECONDS = 300


@dataclass(slots=True)
class _Token:
    text: str = ""
    good_until: float = -math.inf
    lock: threading.Lock = field(default_factory=threading.Lock)


def token_for(settings: Mapping[str, Any], refused: str) -> str:
    scopes = settings.get("scopes") or ""
    scope = scopes if isinstance(scopes, str) else " ".join(scopes)
    client = (settings["issuerIdpEndpoint"], str(settings["clientId"]), str(settings["clientSecret"]), scope)
    token = _token_of(*client)
    with token.lock:
        if token.text == refused or time.monotonic() > token.good_until:
            token.text, token.good_until = _fetch(*client)
        return token.text


@lru_cache(maxsize=1000)
def _token_of(*client: str) -> _Token:
    return _Token()


def _fetch(endpoint: str, client_id: str, secret: str, scope: str) -> tuple[str, float]:
    form = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
    encoded = (quote_plus(client_id), quote_plus(secret))  # As RFC 6749, section 2.3.1, has it.
    reply = _post(endpoint, form, encoded)
    if reply.is_client_error and encoded != (client_id, secret):  # Many servers do not decode them.
        as_written = _post(endpoint, form, (client_id, secret))
        reply = as_written if as_written.is_success else reply
    try:
        said = dict(reply.json())
    except (ValueError, TypeError):
        said = {}
    if not said.get("access_token"):
        why = "".join(f", {said[key]!s:.200}" for key in ("error", "error_description") if said.get(key))
        templates.keep_secret("AUTH", secret if len(secret) > 3 else "")
        raise ToolError(
            f"The OAuth server gave no token (HTTP {reply.status_code}{templates.without_secrets(why)}). Check the "
            "client's id, secret and scopes, and that issuerIdpEndpoint is the token endpoint."
        )
    try:
        seconds = float(said["expires_in"])
    except (KeyError, ValueError, TypeError):
        seconds = _USUAL_SECONDS
    return str(said["access_token"]), time.monotonic() + seconds - _EARLY_SECONDS


def _post(endpoint: str, form: dict[str, str], credentials: tuple[str, str]) -> httpx.Response:
    try:
        return httpx.post(endpoint, data=form, auth=credentials, verify=tls(), timeout=30)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ToolError(f"The OAuth server could not be reached: {type(error).__name__}.") from None
