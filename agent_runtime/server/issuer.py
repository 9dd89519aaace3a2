"""JWTs, checked against the keys that their issuer publishes."""

import logging
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx
import jwt

from agent_runtime import Principal
from agent_runtime.registry import DefinitionError
from agent_runtime.registry.definition.controls import value_at
from agent_runtime.registry.definition.roles import ROLES
from agent_runtime.server.replies import Refused

_ISSUER = "AGENT_RUNTIME_JWT_ISSUER"
_AUDIENCE = "AGENT_RUNTIME_JWT_AUDIENCE"
_KEYS = "AGENT_RUNTIME_JWT_KEYS_URL"
_CLAIMS = "AGENT_RUNTIME_JWT_CLAIMS"
# None with a shared secret, or a public key could be used as one.
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA"]
_TIMEOUT_SECONDS = 5
_LEEWAY_SECONDS = 10

_log = logging.getLogger("agent_runtime.server")


@dataclass
class Issuer:
    url: str
    audience: str
    keys_url: str | None
    claims: dict[str, str]  # The claim that holds each part of a principal, where it was named.

    def principal_of(self, token: str) -> Principal:
        """Raises `Refused`. It may ask the issuer for its keys."""
        try:
            jwt.get_unverified_header(token)
            key = self._keys.get_signing_key_from_jwt(token)
            required = {"require": ["exp", "iss", "aud"]}
            checks: dict[str, Any] = {"audience": self.audience, "issuer": self.url, "options": required}
            claims = jwt.decode(token, key, _ALGORITHMS, leeway=_LEEWAY_SECONDS, **checks)
        except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, httpx.HTTPError, ValueError) as error:
            _log.warning("Could not get the keys of %s: %s", self.url, type(error).__name__)
            raise Refused(503, "The keys of the token's issuer cannot be had just now.") from None
        except jwt.PyJWTError as error:
            raise Refused(401, f"The token is not valid here ({type(error).__name__}).") from None
        return self._principal_in(claims)

    @cached_property
    def _keys(self) -> jwt.PyJWKClient:
        url = self.keys_url
        if url is None:
            about = httpx.get(f"{self.url.rstrip('/')}/.well-known/openid-configuration", timeout=_TIMEOUT_SECONDS)
            url = _checked_url(about.raise_for_status().json().get("jwks_uri", ""), "The issuer's jwks_uri")
        return jwt.PyJWKClient(url, timeout=_TIMEOUT_SECONDS)

    def _principal_in(self, claims: dict[str, Any]) -> Principal:
        names = {"name": "sub", "role": "role", "tenant": "tenant"} | self.claims
        name, given_roles, tenant = (value_at(claims, claim) for claim in names.values())
        if not isinstance(given_roles, list):
            given_roles = [given_roles]
        roles = [role for role in ROLES if role in given_roles]
        if not roles:
            raise Refused(403, f"The token's claim {names['role']!r} has none of the roles {', '.join(ROLES)}.")
        # Someone with no tenant sees them all, so that must never come of a claim that is missing by mistake.
        if tenant is None and ("tenant" in self.claims or "tenant" in claims):
            raise Refused(403, f"The token has no tenant in its claim {names['tenant']!r}.")
        try:
            return Principal(name, roles[-1], str(tenant) if type(tenant) is int else tenant)
        except (TypeError, ValueError) as error:
            raise Refused(401, f"The token is not valid here. {error}") from None


def from_environment() -> Issuer | None:
    url, audience, keys_url, claims = (
        os.environ.get(name, "").strip() for name in (_ISSUER, _AUDIENCE, _KEYS, _CLAIMS)
    )
    if not (url or audience or keys_url or claims):
        return None
    if not (url and audience):
        raise DefinitionError(f"To take JWTs, set both {_ISSUER} and {_AUDIENCE}.")
    pairs = [[part.strip() for part in pair.split("=", 1)] for pair in claims.split(",") if pair.strip()]
    if not all(len(pair) == 2 and pair[0] in ("name", "role", "tenant") and pair[1] for pair in pairs):
        raise DefinitionError(f"{_CLAIMS} names claims, as in name=email,role=roles,tenant=org_id.")
    _checked_url(keys_url or url, _KEYS if keys_url else _ISSUER)
    return Issuer(url, audience, keys_url or None, {part: claim for part, claim in pairs})  # noqa: C416


def _checked_url(url: str, what: str) -> str:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not (is_local or (parts.scheme == "https" and parts.hostname)):
        raise DefinitionError(f"{what} must be an https:// URL, or anyone on the way could give out keys of their own.")
    return url
