"""Building a request from its templates, with each value encoded for its place."""

import html
import json
import re
import ssl
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from agent_runtime.registry.classes.http_places import Place
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema.data import as_list
from agent_runtime.registry.schema.results import as_text

_ABSENT = object()
_JSON_PART = re.compile(rf'(?P<quoted>"(?:[^"\\]|\\.)*")|{templates.SLOT}')


class Filler:
    def __init__(self, args: Mapping[str, Any], variables: Mapping[str, Any], places: Mapping[str, Place]) -> None:
        self._args = args
        self._variables = variables
        self._places = places

    def url(self, template: str, query: Mapping[str, Any]) -> httpx.URL:
        def encoded(found: re.Match[str]) -> str:
            for name in templates.slot_names(found[0]):
                if name in self._places and self._args.get(name) is not None:
                    return self._places[name].in_path(self._args[name])
            text = self._text_of(found[0])
            # The environment is the developer's, and may hold a whole base URL.
            if found[0].startswith("$") and "?" not in template[: found.start()]:
                return text
            return quote(text, safe="")

        def with_each_argument(stand_in: str) -> str:
            def filled(found: re.Match[str]) -> str:
                if templates.slot_names(found[0]):
                    return stand_in
                return encoded(found)

            return re.sub(templates.SLOT, filled, template)

        text = re.sub(templates.SLOT, encoded, template)
        try:
            url = httpx.URL(text)
            fixed = httpx.URL(with_each_argument(""))
        except httpx.InvalidURL:
            raise ToolError("The tool's URL is not valid once it is filled in.") from None
        if origin(url) != origin(fixed) or url.userinfo != fixed.userinfo:
            raise ToolError("An argument may not change the URL's host.")
        if url.scheme not in ("http", "https") or not url.host:
            raise ToolError("The tool's URL must start with http:// or https:// and a host.")
        # Quoting leaves dots alone, and an empty id would turn /orders/{{id}} into the whole collection.
        steps = _path_steps(text)
        written = _path_steps(with_each_argument("x"))
        if any(step in ("", ".", "..") and step != original for step, original in zip(steps, written, strict=False)):
            raise ToolError('An argument in the URL\'s path may not be empty, "." or "..".')
        added = [pair for pair in (urlencode(_pairs(query)), *self._pairs_in("query")) if pair]
        if not added:
            return url
        return url.copy_with(query="&".join(filter(None, [url.query.decode(), *added])).encode())

    def headers(self, template: Mapping[str, Any]) -> dict[str, str]:
        headers = {place.name: place.in_header(value) for place, value in self._given_in("header")}
        headers |= self.data(template)
        cookies = self._pairs_in("cookie")
        if cookies:
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), *cookies]))
        return header_texts(headers)

    def check_query_is_whole(self) -> None:
        """For a write. Sent without a filter that it was given, a DELETE could remove everything."""
        for name, place in self._places.items():
            value = self._args.get(name, _ABSENT)
            if place.where == "query" and value is not _ABSENT and (value is None or not place.pairs(value)):
                raise ToolError(f"{name} is empty, which a URL cannot say. Give it a value, or leave it out.")

    def is_left_out(self, template: Any) -> bool:
        return isinstance(template, str) and self.data(template) is _ABSENT

    def has_fields(self) -> bool:
        return any(place.where == "body" and name in self._args for name, place in self._places.items())

    def body(self, template: Any, unplaced: Mapping[str, Any], content_type: str) -> tuple[bytes, str]:
        """The content, and the type that it has unless the headers say otherwise."""
        is_form = "x-www-form-urlencoded" in content_type
        if isinstance(template, str) and not re.fullmatch(templates.SLOT, template):
            if "json" in content_type or (not content_type and _looks_like_json(template)):
                return _JSON_PART.sub(self._in_json_text, template).encode(), "application/json"
            escape: Callable[[str], str] = str
            if is_form:
                escape = partial(quote, safe="")
            elif "xml" in content_type:
                escape = html.escape
            return self._text(template, escape).encode(), "text/plain; charset=utf-8"
        if template is None:
            template = {}
        data = self.data(template)
        if data is _ABSENT:
            data = None
        elif isinstance(data, dict):
            data = data | dict(unplaced)
        if is_form and isinstance(data, dict):
            return "&".join(filter(None, [urlencode(_pairs(data)), *self._pairs_in("body")])).encode(), content_type
        if self.has_fields():
            fields = {name: place for name, place in self._places.items() if place.where == "body"}
            data = data | {place.name: self._args[name] for name, place in fields.items() if name in self._args}
        if isinstance(data, str) and content_type and "json" not in content_type:
            return data.encode(), content_type
        return _json(data).encode(), "application/json"

    def data(self, template: Any) -> Any:
        """A value that is only a placeholder keeps its type, and is left out if its argument was."""
        if isinstance(template, Mapping):
            by_key = {key: self.data(part) for key, part in template.items()}
            return {key: value for key, value in by_key.items() if value is not _ABSENT}
        if isinstance(template, list):
            items = [self.data(part) for part in template]
            return [item for item in items if item is not _ABSENT]
        if not isinstance(template, str):
            return template
        if re.fullmatch(templates.SLOT, template):
            if any(name not in self._args for name in templates.slot_names(template)):
                return _ABSENT
            return templates.slot_value(template, self._args, self._variables)
        return self._text(template, str)

    def _given_in(self, where: str) -> list[tuple[Place, Any]]:
        places = {name: place for name, place in self._places.items() if place.where == where}
        given = [(place, self._args[name]) for name, place in places.items() if name in self._args]
        return [(place, value) for place, value in given if value is not None or (where == "body" and place.name)]

    def _pairs_in(self, where: str) -> list[str]:
        return [pair for place, value in self._given_in(where) for pair in place.pairs(value)]

    def _in_json_text(self, part: re.Match[str]) -> str:
        if part["quoted"]:
            return self._text(part[0], lambda text: _json(text)[1:-1])
        return _json(templates.slot_value(part[0], self._args, self._variables))

    def _text(self, template: str, escape: Callable[[str], str]) -> str:
        return re.sub(templates.SLOT, lambda found: escape(self._text_of(found[0])), template)

    def _text_of(self, slot: str) -> str:
        value = templates.slot_value(slot, self._args, self._variables)
        return "" if value is None else as_text(value)


@cache
def tls() -> ssl.SSLContext:
    """Shared, since loading the certificates takes longer than most requests."""
    return httpx.create_ssl_context()


def header_texts(values: Mapping[str, Any]) -> dict[str, str]:
    headers = {name: as_text(value).strip() for name, value in values.items() if value is not None}
    for name, value in headers.items():
        if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
            raise ToolError(f"The value for the header {name} may not hold a line break or a control character.")
    return headers


def origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _path_steps(url: str) -> list[str]:
    return re.split("[?#]", url)[0].split("/")


def _looks_like_json(template: str) -> bool:
    text = template.lstrip()
    return text.startswith(("{", "[")) and not text.startswith("{{")


def _pairs(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    pairs = []
    for name, value in values.items():
        pairs += [(name, as_text(item)) for item in as_list(value) if item is not None]
    return pairs


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=as_text)
