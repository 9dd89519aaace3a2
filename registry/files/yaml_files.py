"""YAML without its traps: no alias bombs, no silently repeated keys, and `no`, `12:30` and `007` stay text."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import yaml

MAX_DEPTH = 100
MAX_EXPANDED_SIZE = 60_000_000  # Characters, and 8 for each value, once aliases are written out.

_TAG = "tag:yaml.org,2002:"
_FLAGS = {
    "approval",
    "when",
    "enabled",
    "required",
    "strict",
    "nullable",
    "uniqueItems",
    "additionalProperties",
    "read_only",
}
_FLAG_WORDS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):  # type: ignore[misc]
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        is_boolean = any(
            (key.value, value.value) in (("type", "bool"), ("type", "boolean")) for key, value in node.value
        )
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.tag == f"{_TAG}merge":
                continue
            if key.value in seen and not getattr(node, "merged", False):
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} is there twice", problem_mark=key.start_mark)
            seen.add(key.value)
            key.tag = f"{_TAG}str"  # Names are text, even `true` or `404`.
            takes_flag = key.value in _FLAGS or (is_boolean and key.value in ("default", "defaultValue"))
            if (
                takes_flag
                and isinstance(value, yaml.ScalarNode)
                and not value.style
                and value.value.lower() in _FLAG_WORDS
            ):
                value.tag = f"{_TAG}bool"
                value.value = _FLAG_WORDS[value.value.lower()]
        return super().construct_mapping(node, deep)

    def flatten_mapping(self, node: Any) -> None:
        has_merge = any(key.tag == f"{_TAG}merge" for key, _ in node.value)
        super().flatten_mapping(node)
        node.merged = has_merge or getattr(node, "merged", False)  # Its own keys may now repeat those that it took in.


for _name, _pattern in {  # YAML 1.2's rules, which are JSON's and a little more.
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(?:0|[1-9][0-9_]*)",
    "float": r"[-+]?(?:(?:0|[1-9][0-9_]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"{_TAG}{_name}", re.compile(rf"(?:{_pattern})\Z"), None)


def parse(text: str, error_at: Callable[[int, str], Exception]) -> list[Any]:
    try:
        _check_limits(text, error_at)
        with _no_collections():
            return [document for document in yaml.load_all(text, _Loader) if document is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        problem = f"this is not valid YAML: {error.problem}."
        lines = [*text.split("\n"), ""]
        if re.match(r" *\t", lines[line]):
            problem += " Indent with spaces, not tabs."
        raise error_at(line + 1, problem) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise error_at(line, "this is not valid YAML: it holds a control character.") from None


@contextmanager
def _no_collections() -> Iterator[None]:
    """They would find no garbage, and take as long again as the loading of a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _check_limits(text: str, error_at: Callable[[int, str], Exception]) -> None:
    """Measured on the parser's events, before anything is built."""
    size = 0
    anchors: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Base):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise error_at(
                    line, f"the alias *{event.anchor} is inside its own anchor. Use $ref for a recursive schema."
                )
            size += anchors.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 8 + len(event.value)
            size += anchors[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 8
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchors[anchor] = size - before
        if len(opened) > MAX_DEPTH:
            raise error_at(line, f"it is nested deeper than the limit of {MAX_DEPTH} levels.")
        if size > MAX_EXPANDED_SIZE:
            raise error_at(
                line, f"with its aliases written out, it is past the limit of {MAX_EXPANDED_SIZE:,} characters."
            )
