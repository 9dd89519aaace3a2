"""HTTPTool: one request, described by templates."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx

from agent_runtime.registry.calling import outcomes
from agent_runtime.registry.calling.outcomes import Outcome
from agent_runtime.registry.calling.retry_after import retry_after
from agent_runtime.registry.classes.base import ToolClass, check_keys, check_placeholders, flag, positive
from agent_runtime.registry.classes.http_auth import Auth
from agent_runtime.registry.classes.http_places import places_in
from agent_runtime.registry.classes.http_request import Filler, origin, tls
from agent_runtime.registry.compat import http_clients
from agent_runtime.registry.compat.http_clients import READING_METHODS
from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, OutcomeUnknown, ReplyOverdue, ToolError

_TEMPLATES = ("url", "headers", "params", "body")
_KEYS = ("method", *_TEMPLATES, "places", "timeout", "auth", "max_bytes", "read_only", "key_header")
_XML_ENCODING = re.compile(rb"<\?xml[^>]*\sencoding\s*=\s*[\"']([\w.-]+)")
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError, httpx.LocalProtocolError)
_MAX_REDIRECTS = 5
_MAX_WAITS = 3


class HTTPTool(ToolClass):
    def check(self, parameters: Mapping[str, Any]) -> None:
        conf = self.conf
        check_keys(conf, _KEYS, required=["url"])
        self._method = str(conf.get("method") or "GET").upper()
        if self._method not in (*READING_METHODS, "POST", "PUT", "PATCH", "DELETE"):
            raise DefinitionError(f"{self._method!r} is not an HTTP method.", key="method")
        self.read_only = flag(conf, "read_only", self._method in READING_METHODS)
        if "read_only" not in conf and isinstance(self.tool.get("read_only"), bool):
            self.read_only = self.tool["read_only"]
        self._timeout = positive(conf, "timeout", 30.0)
        self._max_bytes = positive(conf, "max_bytes", 1_000_000)
        self._auth = Auth(conf.get("auth") or self.tool.get("auth"))
        self._places = places_in(conf.get("places") or {}, parameters)
        self._placed = set(self._places)
        for key in _TEMPLATES:
            if key in ("headers", "params") and not isinstance(conf.get(key) or {}, Mapping):
                raise DefinitionError(f"the setting {key!r} must be a dict.", key=key)
            names = templates.slot_names(json.dumps(conf.get(key), ensure_ascii=False, default=str))
            check_placeholders(key, names, parameters)
            self._placed.update(names)
        self._check_url(parameters)
        self._check_places()

    def _check_places(self) -> None:
        for name, place in self._places.items():
            if (place.where == "path") != (name in templates.slot_names(self.conf["url"])):
                raise DefinitionError(f"{name!r} stands in 'url' if, and only if, its place is the path.", key="places")
            if place.where == "header" and place.name.lower() == "host":
                raise DefinitionError("an argument may not stand in the host.", key="places")
            if place.where == "body" and not isinstance(self.conf.get("body"), Mapping | None):
                raise DefinitionError(f"{name!r} is a field of the body, so 'body' must be a dict.", key="places")

    def _check_url(self, parameters: Mapping[str, Any]) -> None:
        url = self.conf["url"]
        hosts = [str(value) for name, value in (self.conf.get("headers") or {}).items() if name.lower() == "host"]
        scheme_and_host = re.match(r"(?:[^/]*//)?[^/?#]*", url)
        if scheme_and_host:
            hosts.insert(0, scheme_and_host[0])
        if templates.slot_names(" ".join(hosts)):
            raise DefinitionError("an argument may not stand in the host. Put it after a / or a ?.", key="url")
        if not re.match(rf"(?i:https?://)|{templates.SLOT}", url):
            raise DefinitionError("'url' must start with http:// or https://.", key="url")
        for name in parameters:
            in_single_braces = rf"(?<![{{$])\{{{re.escape(name)}\}}"
            if re.search(in_single_braces, url):
                raise DefinitionError(f"in 'url', write the placeholder as {{{{{name}}}}}.", key="url")

    def run(self, args: dict[str, Any]) -> dict[str, Any]:
        http_clients.look_away()
        request = self._request(args)
        deadline = time.monotonic() + self._timeout
        # A client for each call, so that no cookie passes from one user's call to another's.
        with httpx.Client(verify=tls()) as client:
            response, content = self._ask(client, request, deadline)
            if self.read_only or response.status_code not in (302, 303):
                return self._result(response, content, is_write=not self.read_only)
            # The write has its answer. Whatever becomes of the page that it leads to, it must not be sent again.
            try:
                page = _following(response)
                if page is None:
                    raise ToolError("The reply names no page that can be fetched.")
                return self._result(*self._exchange(client, page, deadline, is_write=False), is_write=False)
            except ToolError as error:
                if response.status_code == 302:
                    raise OutcomeUnknown(f"The request was redirected to a page that failed. {error}") from None
                location = templates.without_secrets(response.headers.get("Location", ""))
                return outcomes.accepted_without_page(location, templates.without_secrets(str(error)))

    def _ask(self, client: httpx.Client, request: httpx.Request, deadline: float) -> tuple[httpx.Response, bytes]:
        """Send it again only after a refusal that says how: with a new token, or after a wait."""
        waits = 0
        renewed = False
        while True:
            response, content = self._exchange(client, request, deadline, is_write=not self.read_only)
            wait = _wait_asked_for(response)
            if response.status_code == 401 and self._auth.kind == "OAUTH" and not renewed:
                renewed = True
                request.headers.update(self._auth.headers(current_call().variables, refused=request.headers))
            elif wait is not None and waits < _MAX_WAITS and time.monotonic() + wait < deadline:
                waits += 1
                time.sleep(wait)
            else:
                return response, content

    def _request(self, args: dict[str, Any]) -> httpx.Request:
        call, conf = current_call(), self.conf
        filler = Filler(args, call.variables, self._places)
        headers = httpx.Headers(
            filler.headers(conf.get("headers") or {}) | self._auth.headers(call.variables), encoding="utf-8"
        )
        headers.setdefault("User-Agent", "agent-runtime")
        if self._method not in READING_METHODS or not self.read_only:
            headers.setdefault(conf.get("key_header") or "Idempotency-Key", call.idempotency_key)
            filler.check_query_is_whole()
        # An argument that no template names goes in a write's JSON object, or else in the query.
        unplaced = {name: value for name, value in args.items() if name not in self._placed}
        body = conf.get("body") or None
        body_takes_unplaced = self._method in ("POST", "PUT", "PATCH") and isinstance(body, Mapping | None)
        for_body: dict[str, Any] = {}
        for_query: dict[str, Any] = {}
        if body_takes_unplaced:
            for_body = unplaced
        else:
            for_query = unplaced
        content = None
        is_empty_on_purpose = "places" in conf and conf.get("body") == {}
        if "places" in conf and filler.is_left_out(body):
            body = None
        if body is not None or for_body or filler.has_fields() or is_empty_on_purpose:
            content, kind = filler.body(body, for_body, headers.get("Content-Type", "").lower())
            headers.setdefault("Content-Type", kind)
        elif "places" in conf:
            headers.pop("Content-Type", None)
        url = filler.url(conf["url"], filler.data(conf.get("params") or {}) | for_query)
        return httpx.Request(self._method, url, headers=headers, content=content)

    def _exchange(
        self, client: httpx.Client, request: httpx.Request, deadline: float, *, is_write: bool
    ) -> tuple[httpx.Response, bytes]:
        for _ in range(_MAX_REDIRECTS + 1):
            response, content = self._send(client, request, deadline, is_write=is_write)
            following = _following(response)
            # A write goes on only as itself. After a 301, a client would send a GET, and take its page for a success.
            if following is None or (
                is_write and (following.method != request.method or response.status_code in (302, 303))
            ):
                break
            request = following
        return response, content

    def _send(
        self, client: httpx.Client, request: httpx.Request, deadline: float, *, is_write: bool
    ) -> tuple[httpx.Response, bytes]:
        request.extensions["timeout"] = httpx.Timeout(max(deadline - time.monotonic(), 0.001)).as_dict()
        try:
            response = client.send(request, stream=True)
            return response, self._read(response, deadline)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            what, doubt = f"failed ({error})", OutcomeUnknown
            if isinstance(error, httpx.TimeoutException):
                what, doubt = f"timed out after {self._timeout:g} s", ReplyOverdue
            if not is_write or isinstance(error, _NEVER_SENT):
                raise ToolError(f"The request to {request.url.host} {what}.") from None
            raise doubt(f"The request to {request.url.host} was sent, but then {what}.") from None

    def _read(self, response: httpx.Response, deadline: float) -> bytes:
        content = bytearray()
        try:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > self._max_bytes:
                    break
                if time.monotonic() > deadline:  # The time-out of httpx is for each read, not for the whole.
                    raise httpx.ReadTimeout("slow reply")
        finally:
            response.close()
        return bytes(content)

    def _result(self, response: httpx.Response, content: bytes, *, is_write: bool) -> dict[str, Any]:
        truncated = len(content) > self._max_bytes
        text = content[: self._max_bytes].decode(_encoding_of(response, content), errors="replace").lstrip("\ufeff")
        if "\0" in text:
            text = f"({len(content):,} bytes of {response.headers.get('Content-Type', 'binary data')})"
        text = templates.without_secrets(text, min_length=8)  # A server may echo what it was sent.
        if not response.is_success:
            wait = _wait_asked_for(response)
            later = "" if wait is None else f" Try again in {wait:.0f} s."
            said = f"HTTP {response.status_code} {response.reason_phrase}.{later} {text[:2000]}".strip()
            outcome = outcomes.of_status(response.status_code, has_retry_after="Retry-After" in response.headers)
            if is_write and outcome is Outcome.IN_DOUBT:
                said = f"The request to {response.url.host} was sent, and was answered with {said}"
                raise outcomes.doubt_after(response.status_code, said)
            raise ToolError(said)
        if truncated:
            return {"status": response.status_code, "body": text, "truncated": True}
        body = text
        if "json" in response.headers.get("Content-Type", ""):
            with suppress(ValueError, RecursionError):
                body = json.loads(text)
        return {"status": response.status_code, "body": body}


def _encoding_of(response: httpx.Response, content: bytes) -> str:
    declared = _XML_ENCODING.match(content)
    if declared and response.charset_encoding is None:
        with suppress(LookupError):
            b"x".decode(declared[1].decode(), errors="replace")
            return declared[1].decode()
    return response.encoding or "utf-8"


def _wait_asked_for(response: httpx.Response) -> float | None:
    if response.status_code in (429, 503):
        return retry_after(response.headers)
    return None


def _following(response: httpx.Response) -> httpx.Request | None:
    """The request that a redirect asks for, if it may be made."""
    following = response.next_request
    if following is None or origin(following.url) == origin(response.request.url):
        return following
    # Any header, and the body, may hold a credential. A write that cannot go without them ends here.
    if following.method in READING_METHODS and following.url.scheme in ("http", "https"):
        return httpx.Request(following.method, following.url)
    return None
