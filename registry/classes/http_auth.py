"""The `auth` setting: bearer, basic, and OAuth client credentials."""

import base64
import logging
from collections.abc import Mapping
from typing import Any

from agent_runtime.registry.classes import oauth_tokens
from agent_runtime.registry.classes.base import check_keys
from agent_runtime.registry.classes.http_request import header_texts
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError, suggestion

_NEEDS = {
    "NO_AUTH": (),
    "BEARER_TOKEN": ("token",),
    "BASIC": ("username",),
    "OAUTH": ("clientId", "clientSecret", "issuerIdpEndpoint"),
}
_ALIASES = {"NONE": "NO_AUTH", "BEARER": "BEARER_TOKEN", "BASIC_AUTH": "BASIC"}

# httpx logs each URL, and a key may stand in its query.
logging.getLogger("httpx").addFilter(lambda _: not templates.has_read_secrets())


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
        if self.kind == "BASIC" and "password" in (settings or {}):  # It is empty where a key is the user's name.
            optional.append("password")
        elif self.kind == "BASIC":
            raise DefinitionError("the setting 'password' is missing, or is not text.", key="password")
        check_keys(self._settings, [*optional, *_NEEDS[self.kind]], required=_NEEDS[self.kind])

    def headers(self, variables: Mapping[str, Any], *, refused: Mapping[str, str] | None = None) -> dict[str, str]:
        return self.headers_for(templates.fill_settings(self._settings, variables), refused=refused)

    def headers_for(self, filled: Mapping[str, Any], *, refused: Mapping[str, str] | None = None) -> dict[str, str]:
        """`refused` are headers that have met a 401. Their OAuth token is not given again."""
        if self.kind == "NO_AUTH":
            return {}
        if self.kind == "BASIC":
            scheme = "Basic"
            secret = base64.b64encode(f"{filled['username']}:{filled.get('password') or ''}".encode()).decode()
        elif self.kind == "OAUTH":
            scheme = "Bearer"
            secret = oauth_tokens.token_for(filled, (refused or {}).get("Authorization", "").removeprefix("Bearer "))
        else:
            scheme = "Bearer"
            secret = str(filled["token"] or "").strip()
            if not secret:
                raise ToolError("The tool's token is empty. Give its variable a value.")
        templates.keep_secret("AUTH", secret)
        return header_texts({"Authorization": f"{scheme} {secret}"})
