"""Putting the user's credentials where an operation's security scheme wants them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urljoin

from agent_runtime.registry.classes.http_auth import Auth
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.schema.subschemas import Json
from agent_runtime.registry.toolkits.openapi_document import Document, Operation

_FORMS = (
    "A key or a token is text, such as '${API_KEY}'. Otherwise give {username, password} or {clientId, clientSecret}, "
    "a dict of any of those by the names of schemes, or an HTTPTool's own auth, with its authType."
)


class Security:
    def __init__(self, document: Document, auth: Any, operations: list[Operation]) -> None:
        declared = (document.root.get("components") or {}).get("securitySchemes") or {}
        self._schemes = {name: document.followed(scheme) for name, scheme in declared.items()}
        self._auth = auth
        self._is_whole = isinstance(auth, Mapping) and "authType" in auth
        self._is_by_name = isinstance(auth, Mapping) and not auth.keys() & {"authType", "username", "clientId"}
        self._usual = document.root.get("security")
        if self._usual is None and not any("security" in one.own for one in operations):  # It forgot to apply them.
            self._usual = [{name: []} for name in self._schemes]
        self.is_used = False
        self.unmet: dict[str, None] = {}  # The schemes of operations for which there are no credentials.
        if not isinstance(auth, str | Mapping | None):
            raise DefinitionError(f"'auth' cannot be a {type(auth).__name__}. {_FORMS}", key="auth")
        if self._is_whole:
            Auth(auth)
        for name in self._auth if self._is_by_name else ():
            if name not in self._schemes:
                raise DefinitionError(f"{name!r} is no security scheme. {suggestion(name, self._schemes)}", key="auth")

    def settings_for(self, operation: Operation, server: str) -> Json:
        """Parts of an HTTPTool's `conf`, for the first of the operation's alternatives that the credentials meet."""
        if self._is_whole:
            self.is_used = True
            return {"auth": dict(self._auth)}
        alternatives = operation.own.get("security", self._usual) or []
        for alternative in filter(None, alternatives):
            parts = [self._meeting(name, scopes, server) for name, scopes in alternative.items()]
            if all(parts) and (len(parts) == 1 or self._is_by_name):
                self.is_used = True
                return together(parts)
        if all(alternatives):  # An empty one says that it may go without.
            self.unmet |= {name: None for alternative in alternatives for name in alternative}
        return {}

    def why_unused(self) -> str:
        schemes = ", ".join(f"{name} ({_kind_of(scheme)})" for name, scheme in self._schemes.items()) or "none"
        return f"'auth' fits no operation's security. The description's schemes are: {schemes}. {_FORMS}"

    def _meeting(self, name: str, scopes: Any, server: str) -> Json:
        given = self._auth.get(name) if self._is_by_name else self._auth
        scheme = self._schemes.get(name, {})
        kind = _kind_of(scheme)
        if isinstance(given, str) and kind == "apikey":
            if scheme["in"] == "cookie":
                return {"headers": {"Cookie": f"{scheme['name']}={given}"}}
            return {"params" if scheme["in"] == "query" else "headers": {scheme["name"]: given}}
        if isinstance(given, str) and kind in ("bearer", "oauth2", "openidconnect"):
            return {"auth": {"authType": "BEARER_TOKEN", "token": given}}
        if isinstance(given, Mapping) and "username" in given and kind == "basic":
            return {"auth": {"authType": "BASIC", "password": "", **given}}
        if isinstance(given, Mapping) and "clientId" in given and kind in ("oauth2", "openidconnect"):
            token_url = (scheme.get("flows") or {}).get("clientCredentials", {}).get("tokenUrl")
            if token_url or "issuerIdpEndpoint" in given:
                endpoint = _absolute(str(token_url), server)
                return {"auth": {"authType": "OAUTH", "issuerIdpEndpoint": endpoint, "scopes": scopes, **given}}
        return {}


def _kind_of(scheme: Json) -> str:
    return str(scheme.get("scheme") if scheme.get("type") == "http" else scheme.get("type")).lower()


def _absolute(url: str, server: str) -> str:
    url = url.replace("{", "%7B").replace("}", "%7D")  # The description's text must never be taken for a placeholder.
    if "://" in url or not server.startswith("${"):
        return urljoin(f"{server}/", url)
    return f"{server}/{url.lstrip('/')}"


def together(parts: list[Json]) -> Json:
    """A later part's value takes the place of an earlier one's, but cookies are joined."""
    settings: Json = {}
    for part in parts:
        for key, values in part.items():
            joined = settings.setdefault(key, {})
            for name, value in values.items():
                if key == "headers" and str(name).lower() == "cookie":
                    joined["Cookie"] = f"{joined['Cookie']}; {value}" if "Cookie" in joined else value
                else:
                    joined[name] = value
    return settings
