"""HTTPTool: one request, described by templates."""

import json
import re
import time
from collections.abc import Mapping
from typing import Any

import httpx

from agent_runtime.registry import templates
from agent_runtime.registry.classes.base import ToolClass, check_keys, check_placeholders, flag, positive
from agent_runtime.registry.classes.http_auth import Auth, tls
from agent_runtime.registry.classes.http_request import Filler, origin
from agent_runtime.registry.context import current_call
from agent_runtime.registry.errors import DefinitionError, OutcomeUnknown, ToolError
from agent_runtime.registry.retry_after import retry_after

_KEYS = ("method", "url", "headers", "params", "body", "timeout", "auth", "max_bytes", "read_only")
_READS = ("GET", "HEAD", "OPTIONS")
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_MAX_REDIRECTS = 5
_MAX_WAITS = 3


class HTTPTool(ToolClass):
    def check(self, parameters: Mapping[str, Any]) -> None:
        conf = self.conf
        check_keys(conf, _KEYS, required=["url"])
        self._method = str(conf.get("method") or "GET").upper()
        if self._method not in (*_READS, "POST", "PUT", "PATCH", "DELETE"):
            raise DefinitionError(f"{self._method!r} is not an HTTP method.", key="method")
        self.read_only = flag(conf, "read_only", self._method in _READS)
        self._timeout, self._max_bytes = positive(conf, "timeout", 30.0), positive(conf, "max_bytes", 1_000_000)
        self._auth = Auth(conf.get("auth") or self.tool.get("auth"))
        self._placed: set[str] = set()
        for key in ("url", "headers", "params", "body"):
            if key in ("headers", "params") and not isinstance(conf.get(key) or {}, Mapping):
                raise DefinitionError(f"the setting {key!r} must be a dict.", key=key)
            names = templates.slot_names(json.dumps(conf.get(key), ensure_ascii=False, default=str))
            check_placeholders(key, names, parameters)
            self._placed.update(names)
        host = re.match(r"(?:[^/]*//)?[^/?#]*", conf["url"])
        host_header = [str(value) for name, value in (conf.get("headers") or {}).items() if name.lower() == "host"]
        if templates.slot_names(" ".join([host[0] if host else "", *host_header])):
            raise DefinitionError("an argument may not stand in the host. Put it after a / or a ?.", key="url")
        if not re.match(rf"(?i:https?://)|{templates.SLOT}", conf["url"]):
            raise DefinitionError("'url' must start with http:// or https://.", key="url")
        if single := [name for name in parameters if re.search(rf"(?<![{{$])\{{{re.escape(name)}\}}", conf["url"])]:
            raise DefinitionError(f"in 'url', write the placeholder as {{{{{single[0]}}}}}.", key="url")

    def run(self, args: dict[str, Any]) -> dict[str, Any]:
        call = current_call()
        request = self._request(args)
        deadline, waits, renewed = time.monotonic() + self._timeout, 0, False
        # A client for each call, so that no cookie passes from one user's call to another's.
        with httpx.Client(verify=tls()) as client:
            while True:
                response, content = self._exchange(client, request, deadline)
                wait = retry_after(response.headers) if response.status_code in (429, 503) else None
                if response.status_code == 401 and self._auth.kind == "OAUTH" and not renewed:
                    renewed = True
                    request.headers.update(self._auth.headers(call.variables, renew=True))
                elif wait is not None and waits < _MAX_WAITS and time.monotonic() + wait < deadline:
                    waits += 1
                    time.sleep(wait)
                else:
                    return self._result(response, content, wait)

    def _request(self, args: dict[str, Any]) -> httpx.Request:
        call, conf = current_call(), self.conf
        filler = Filler(args, call.variables)
        headers = httpx.Headers(
            filler.headers(conf.get("headers") or {}) | self._auth.headers(call.variables), encoding="utf-8"
        )
        headers.setdefault("User-Agent", "agent-runtime")
        if self._method not in _READS:
            headers.setdefault("Idempotency-Key", call.idempotency_key)
        # An argument that no template names goes in a write's JSON object, or else in the query.
        unplaced = {name: value for name, value in args.items() if name not in self._placed}
        body = conf.get("body") or None
        in_body = self._method in ("POST", "PUT", "PATCH") and isinstance(body, Mapping | None)
        content = None
        if body is not None or (in_body and unplaced):
            content, kind = filler.body(body, unplaced if in_body else {}, headers.get("Content-Type", "").lower())
            headers.setdefault("Content-Type", kind)
        url = filler.url(conf["url"], filler.data(conf.get("params") or {}) | ({} if in_body else unplaced))
        return httpx.Request(self._method, url, headers=headers, content=content)

    def _exchange(self, client: httpx.Client, request: httpx.Request, deadline: float) -> tuple[httpx.Response, bytes]:
        for redirects in range(_MAX_REDIRECTS + 1):
            request.extensions["timeout"] = httpx.Timeout(max(deadline - time.monotonic(), 0.001)).as_dict()
            try:
                response = client.send(request, stream=True)
                content = self._read(response, deadline)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                what = (
                    f"timed out after {self._timeout:g} s"
                    if isinstance(error, httpx.TimeoutException)
                    else f"failed ({error})"
                )
                if self.read_only or (isinstance(error, _NEVER_SENT) and not redirects):
                    raise ToolError(f"The request to {request.url.host} {what}.") from None
                raise OutcomeUnknown(f"The request to {request.url.host} was sent, but then {what}.") from None
            following = response.next_request
            if following is not None and origin(following.url) != origin(request.url):
                # Any header, and the body, may hold a credential. A write that cannot go without them ends here.
                is_web = following.url.scheme in ("http", "https")
                following = (
                    httpx.Request(following.method, following.url) if following.method in _READS and is_web else None
                )
            if following is None:
                break
            request = following
        return response, content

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

    def _result(self, response: httpx.Response, content: bytes, wait: float | None) -> dict[str, Any]:
        truncated = len(content) > self._max_bytes
        text = content[: self._max_bytes].decode(response.encoding or "utf-8", errors="replace").lstrip("\ufeff")
        if "\0" in text:
            text = f"({len(content):,} bytes of {response.headers.get('Content-Type', 'binary data')})"
        text = templates.without_secrets(text, min_length=8)  # A server may echo what it was sent.
        if not response.is_success:
            later = "" if wait is None else f" Try again in {wait:.0f} s."
            raise ToolError(f"HTTP {response.status_code} {response.reason_phrase}.{later} {text[:2000]}".strip())
        try:
            body = json.loads(text) if "json" in response.headers.get("Content-Type", "") and not truncated else text
        except (ValueError, RecursionError):
            body = text
        return {"status": response.status_code, "body": body} | ({"truncated": True} if truncated else {})
