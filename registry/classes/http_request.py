"""Building a request from its templates, with each value encoded for its place."""

import html
import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema.data import as_list
from agent_runtime.registry.schema.results import as_text

_ABSENT = object()
_JSON_PART = re.compile(rf'(?P<quoted>"(?:[^"\\]|\\.)*")|{templates.SLOT}')


class Filler:
    def __init__(self, args: Mapping[str, Any], variables: Mapping[str, Any]) -> None:
        self._args = args
        self._variables = variables

    def url(self, template: str, query: Mapping[str, Any]) -> httpx.URL:
        def encoded(found: re.Match[str]) -> str:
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
        pairs = _pairs(query)
        if not pairs:
            return url
        queries = [url.query, urlencode(pairs).encode()]
        return url.copy_with(query=b"&".join(filter(None, queries)))

    def headers(self, template: Mapping[str, Any]) -> dict[str, str]:
        headers = {name: as_text(value).strip() for name, value in self.data(template).items() if value is not None}
        for name, value in headers.items():
            if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
                raise ToolError(f"The value for the header {name} may not hold a line break or a control character.")
        return headers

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
            return urlencode(_pairs(data)).encode(), content_type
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

    def _in_json_text(self, part: re.Match[str]) -> str:
        if part["quoted"]:
            return self._text(part[0], lambda text: _json(text)[1:-1])
        return _json(templates.slot_value(part[0], self._args, self._variables))

    def _text(self, template: str, escape: Callable[[str], str]) -> str:
        return re.sub(templates.SLOT, lambda found: escape(self._text_of(found[0])), template)

    def _text_of(self, slot: str) -> str:
        value = templates.slot_value(slot, self._args, self._variables)
        return "" if value is None else as_text(value)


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
