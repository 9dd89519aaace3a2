"""HTTPTool's `places`: where in a request an argument goes, and in which of OpenAPI's styles."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import quote

from agent_runtime.registry.classes.base import check_keys
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.schema.results import as_text

# The first of each is its default. `json` is for a parameter that OpenAPI describes by its `content`.
STYLES = {
    "path": ("simple", "label", "matrix", "json"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "deepObject", "json"),
    "header": ("simple", "json"),
    "cookie": ("form", "json"),
    "body": ("form", "spaceDelimited", "pipeDelimited", "deepObject", "json"),
}
_DELIMITERS = {"form": ",", "spaceDelimited": "%20", "pipeDelimited": "%7C"}

_encoded: Callable[[str], str] = partial(quote, safe="")


@dataclass(frozen=True, slots=True)
class Place:
    where: str
    name: str  # In the request.
    style: str
    explode: bool
    fields: Mapping[str, "Place"] = field(default_factory=dict)  # Of a whole form: those with a style of their own.

    def in_path(self, value: Any) -> str:
        """Encoded."""
        if self.style == "matrix":
            return "".join(f";{pair}".removesuffix("=") for pair in self.pairs(value))
        if self.style == "label":
            return "." + self._joined(value, "." if self.explode else ",", _encoded)
        return self._joined(value, ",", _encoded)

    def in_header(self, value: Any) -> str:
        return self._joined(value, ",", str)

    def pairs(self, value: Any) -> list[str]:
        """Each is `name=value`, encoded."""
        if self.where == "body" and self.name and self.style != "json" and value in (None, []):
            return [f"{_encoded(self.name)}="]  # Which is how a form clears a field.
        if self.style == "json" or not self.explode:
            return [f"{_encoded(self.name)}={self._joined(value, _DELIMITERS.get(self.style, ','), _encoded)}"]
        if not self.name and isinstance(value, dict):  # It is the whole of a form.
            places = {key: self.fields.get(key) or replace(self, name=key) for key in value}
            return [pair for key, part in value.items() for pair in places[key].pairs(part)]
        is_flat = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
        if is_flat and self.style != "deepObject":
            found = [(self.name, item) for item in value]
        elif isinstance(value, dict) and self.style != "deepObject" and self.where != "body":
            found = [pair for key, part in value.items() for pair in _nested(key, part)]
        else:
            found = list(_nested(self.name, value))
        return [f"{_encoded(name)}={_encoded(_text(part))}" for name, part in found if part is not None]

    def _joined(self, value: Any, delimiter: str, encode: Callable[[str], str]) -> str:
        if self.style == "json":
            return encode(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=as_text))
        if isinstance(value, dict):
            between = "=" if self.explode else delimiter
            return delimiter.join(f"{encode(key)}{between}{encode(_text(part))}" for key, part in value.items())
        if isinstance(value, list):
            return delimiter.join(encode(_text(item)) for item in value)
        return encode(_text(value))


def places_in(setting: Any, parameters: Mapping[str, Any]) -> dict[str, Place]:
    if not isinstance(setting, Mapping) or not all(isinstance(one, Mapping) for one in setting.values()):
        raise DefinitionError("'places' maps an argument's name to a dict such as {in: query}.", key="places")
    places = {}
    for argument, given in setting.items():
        if argument not in parameters:
            raise DefinitionError(f"{argument!r} is not a parameter. {suggestion(argument, parameters)}", key="places")
        places[argument] = _place(argument, given)
    return places


def _place(name: str, given: Mapping[str, Any]) -> Place:
    check_keys(given, ("in", "name", "style", "explode", "fields"), required=["in"])
    where = given["in"]
    if where not in STYLES:
        raise DefinitionError(f"{where!r} is no place in a request. {suggestion(where, STYLES)}", key="places")
    style = given.get("style", STYLES[where][0])
    if style not in STYLES[where]:
        raise DefinitionError(f"{style!r} is no style for the {where}. {suggestion(style, STYLES[where])}")
    explode = style == "deepObject" or bool(given.get("explode", style == "form"))
    fields = {key: _place(key, {**own, "in": where}) for key, own in given.get("fields", {}).items()}
    return Place(where, str(given.get("name", name)), style, explode, fields)


def _text(value: Any) -> str:
    """JSON Schema takes 5.0 for an integer, and a server that reads one from text does not."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return as_text(value)


def _nested(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """As in `items[0][price]=7`. An empty list or object is an empty value."""
    if not isinstance(value, dict | list):
        yield name, value
    elif not value:
        yield name, ""
    else:
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _nested(f"{name}[{key}]", part)
