"""Finding one's way in a JSON Schema: its subschemas, and where a `$ref` leads."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

Json = dict[str, Any]
Path = tuple[str | int, ...]

_BY_NAME = {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"}
_IN_PLACE = {"allOf", "anyOf", "oneOf", "if", "then", "else"}
_SINGLE_OR_LIST = _IN_PLACE | {
    "additionalItems",
    "additionalProperties",
    "contains",
    "items",
    "not",
    "prefixItems",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
}


def walk(schema: Any, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """Every subschema, parents first. Values that only look like schemas, as in `default` or `enum`, are passed by."""
    if isinstance(schema, dict):
        yield path, schema
        for keyword, value in list(schema.items()):
            if keyword in _BY_NAME and isinstance(value, dict):
                for name, child in value.items():
                    yield from walk(child, (*path, keyword, name))
            elif keyword in _SINGLE_OR_LIST and isinstance(value, list):
                for at, child in enumerate(value):
                    yield from walk(child, (*path, keyword, at))
            elif keyword in _SINGLE_OR_LIST:
                yield from walk(value, (*path, keyword))


def resolve(root: Json, ref: str) -> Any:
    """The target of a reference within this document, or None."""
    if ref.startswith("#/") or ref == "#":
        target: Any = root
        try:
            for step in unquote(ref).split("/")[1:]:
                if isinstance(target, list):
                    target = target[int(step)]
                else:
                    target = target[step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, ValueError, TypeError):
            return None
        return target
    return next((node for _, node in walk(root) if ref in names_of(node)), None)


def names_of(node: Json) -> list[str]:
    """The references, other than pointers, that lead to this subschema."""
    names = [f"#{node[keyword]}" for keyword in ("$anchor", "$dynamicAnchor") if keyword in node]
    if isinstance(node.get("$id"), str):
        names.append(node["$id"])
    return names


def pointer(path: Path) -> str:
    return "".join(["#", *("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)])


def in_place(root: Json, start: Json | None = None) -> list[Json]:
    """The subschemas that speak of one value: the root or `start`, its branches, and what they refer to."""
    found: dict[int, Json] = {}
    waiting: list[Any] = [root if start is None else start]
    while waiting:
        node = waiting.pop(0)
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, dict) and id(node) not in found:
            found[id(node)] = node
            waiting += [value for keyword, value in node.items() if keyword in _IN_PLACE]
            for keyword in ("dependentSchemas", "dependencies"):
                waiting += node.get(keyword, {}).values()
            if isinstance(node.get("$ref"), str):
                waiting.append(resolve(root, node["$ref"]))
    return list(found.values())
