"""A tool's parameters as the fields of a form, and what a person typed as arguments."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.notebook.markup import as_text, one_line
from agent_runtime.registry.notebook.showing import Described, parameters_of, type_of


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    schema: Mapping[str, Any]
    required: bool

    @property
    def label(self) -> str:
        name = one_line(self.name, 60)
        if self.required:
            return f"{name} *"
        return name

    @property
    def about(self) -> str:
        return str(self.schema.get("description", ""))

    @property
    def is_structure(self) -> bool:
        return self.schema.get("type") in ("array", "object")

    @property
    def is_text(self) -> bool:
        kind = self.schema.get("type")
        return kind == "string" or (isinstance(kind, list) and "string" in kind)

    @property
    def hint(self) -> str:
        if self.is_structure:
            return f"{self.schema['type']}, as JSON"
        return type_of(self.schema)

    @property
    def options(self) -> list[tuple[str, str]]:
        """For a drop-down: the text of each choice, and what `value` takes for it."""
        return [(one_line(as_text(choice), 60), str(at)) for at, choice in enumerate(self._choices)]

    @property
    def _choices(self) -> list[Any]:
        choices: list[Any] = self.schema.get("enum") or []
        if not choices and self.schema.get("type") == "boolean":
            return [True, False]
        return choices

    def value(self, typed: str) -> Any:
        choices = {str(at): choice for at, choice in enumerate(self._choices)}
        if choices:
            if typed not in choices:
                raise InvalidArguments(f"{self.name} has other choices now. Open the form again.")
            return choices[typed]
        if self.is_text:
            return typed
        takes_anything = not self.schema.keys() & {"type", "anyOf", "oneOf", "allOf", "properties"}
        if takes_anything:
            return json_or_text(typed)
        return json_or_text(typed, self.name)


def fields_of(tool: Described) -> list[Field]:
    return [Field(*parameter) for parameter in parameters_of(tool)]


def arguments(fields: list[Field], typed: list[str]) -> dict[str, Any]:
    """An empty field leaves its argument out."""
    return {field.name: field.value(text) for field, text in zip(fields, typed, strict=True) if text != ""}


def json_or_text(typed: str, name: str | None = None) -> Any:
    """With a `name` to blame, a list or an object that is mistyped is an error. Other text may do as it is."""
    try:
        return json.loads(typed, parse_constant=str)
    except (ValueError, RecursionError):
        if name is None or not typed.lstrip().startswith(("{", "[")):
            return typed
        raise InvalidArguments(f"{name} is not valid JSON. Put names and text in double quotes.") from None
