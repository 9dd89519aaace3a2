"""A form made from a JSON schema, and the value that its fields stand for. It serves tools, edits and answers.

A field's name is its place in the schema. One that is left as it was shown gives back the very value that it had.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from agent_runtime.display import answers
from agent_runtime.registry.notebook.markup import Html, as_text, clip, one_line, tag, visible
from agent_runtime.registry.notebook.showing import type_of
from agent_runtime.server.console.parts import button, labelled, pretty

Typed = Mapping[str, str]

ABSENT: Any = object()

_DEEPEST = 5
_NOT_CARRIED_OVER = "What you have changed here is not carried over. Click again to switch all the same."
_FORMATS = {
    "date": "A date, as in 2030-12-31",
    "date-time": "A date and a time, as in 2030-12-31T14:30:00+01:00",
    "time": "A time, as in 14:30:00",
    "duration": "A length of time, as in P3DT4H",
}


@dataclass(frozen=True, slots=True)
class _Field:
    root: Mapping[str, Any]
    schema: Mapping[str, Any]
    label: str
    was: Any
    name: str = "v"
    is_required: bool = True
    within: tuple[Any, ...] = ()  # The references of the schemas around it.

    @property
    def kind(self) -> str:
        types, reference = answers.types_of(self.schema), self.schema.get("$ref")
        may_nest = len(self.within) < _DEEPEST and (reference is None or reference not in self.within)
        is_unset = self.was is ABSENT or self.was is None
        choices = answers.choices_of(self.schema)
        if choices and (is_unset or self.was in [value for _, value in choices]):
            return "choice"
        if types == {"object"} and may_nest and self.schema.get("properties") and (is_unset or type(self.was) is dict):
            return "object"
        has_items = isinstance(self.schema.get("items"), Mapping) and "prefixItems" not in self.schema
        if types == {"array"} and may_nest and has_items and (is_unset or type(self.was) is list):
            return "list"
        if isinstance(self.was, dict | list) or (not types and not is_unset and not isinstance(self.was, str)):
            return "json"
        return "line" if answers.takes_text(self.schema) or types <= {"integer", "number"} else "json"

    @property
    def text(self) -> str:
        """What its control holds at first."""
        if self.was is ABSENT or self.was is None:
            return ""
        if self.kind == "choice":
            return str([value for _, value in answers.choices_of(self.schema)].index(self.was))
        return pretty(self.was) if self.kind == "json" else visible(as_text(self.was))

    def parts(self) -> Iterator[tuple[str, "_Field"]]:
        had = self.was if isinstance(self.was, dict) else {}
        for at, (key, schema) in enumerate(self.schema["properties"].items()):
            part = self._inner(schema, one_line(key, 60), had.get(key, ABSENT), at)
            yield key, replace(part, is_required=key in self.schema.get("required", ()))

    def item(self, number: int | str) -> "_Field":
        had = dict(enumerate(self.was)) if isinstance(self.was, list) else {}
        return self._inner(self.schema["items"], f"{self.label} item", had.get(number, ABSENT), number)  # type: ignore[arg-type]

    def _inner(self, schema: Any, label: str, was: Any, step: int | str) -> "_Field":
        within = (*self.within, self.schema.get("$ref"))
        return _Field(
            self.root, answers.plain_schema(schema, self.root), label, was, f"{self.name}.{step}", True, within
        )


def fields(schema: Mapping[str, Any], label: str, was: Any = ABSENT) -> Html:
    """With a box for JSON, which takes the fields' place only while it is ticked."""
    whole = _whole(schema, label, was)
    shown = [_html(part) for _, part in whole.parts()] if whole.kind == "object" else [_html(whole)]
    if whole.kind == "json":
        return shown[0] if was is not ABSENT or schema.get("properties") != {} else Html()
    box = tag("textarea", None if was is ABSENT else pretty(was), name="json", rows=5, spellcheck="false")
    return tag(
        "div",
        tag("div", *shown, kind="fields"),
        tag("div", labelled(f"{label}, as JSON", box), kind="json"),
        tag("label", tag("input", type="checkbox", name="as_json"), "Type JSON instead", kind="tick"),
        tag("div", _NOT_CARRIED_OVER, kind="note warn", role="alert", hidden=True),
        kind="form",
    )


def value_in(typed: Typed, schema: Mapping[str, Any], label: str, was: Any = ABSENT) -> Any:
    """`ABSENT` if nothing is filled in. Raises `ValueError`."""
    if typed.get("as_json"):
        return answers.from_json(typed.get("json", ""), "The text")
    return _value(_whole(schema, label, was), typed)


def _whole(schema: Mapping[str, Any], label: str, was: Any) -> _Field:
    return _Field(schema, answers.plain_schema(schema, schema), label, was)


def _html(field: _Field) -> Html:
    is_marked = field.is_required and field.within and not field.label.endswith(" item")
    label = f"{field.label} *" if is_marked else field.label
    about = clip(str(field.schema.get("description", "")), 600)
    if field.kind == "object":
        return _group(label, about, *(_html(part) for _, part in field.parts()))
    if field.kind == "list":
        count = len(field.was) if isinstance(field.was, list) else 0
        blank = f"@{len(field.within)}@"  # The script puts a new number in its place.
        items = [_item(field.item(number)) for number in range(count)]
        add = button(f"Add to {field.label}", type="button", data_add=blank)
        return _group(label, about, *items, tag("template", _item(field.item(blank))), add)
    example = _FORMATS.get(str(field.schema.get("format")))
    if _is_a_day(field):  # The browser shows its own format.
        example = None
    return labelled(label, _control(field), " ".join(filter(None, [about, example and f"{example}."])))


def _group(label: str, about: str, *children: Html) -> Html:
    return tag("fieldset", tag("legend", label), tag("small", about) if about else None, *children)


def _item(field: _Field) -> Html:
    present = tag("input", type="hidden", name=f"{field.name}#", value="yes")
    return tag("div", present, _html(field), button("Remove", type="button", data_remove="yes"), kind="item")


def _control(field: _Field) -> Html:
    default = field.schema.get("default")
    hint = type_of(field.schema) if answers.types_of(field.schema) else "text"
    if field.was is None or field.was == "":  # Left alone, it keeps that, and does not take its default.
        hint, default = "null" if field.was is None else "empty", None
    if field.kind == "choice":
        options = [
            tag("option", one_line(label, 80), value=str(at), selected=str(at) == field.text or None)
            for at, (label, _) in enumerate(answers.choices_of(field.schema))
        ]
        unset = tag("option", None if default is None else f"default: {as_text(default)}", value=Html())
        return tag("select", unset, *options, name=field.name)
    if field.kind == "json":
        rows = min(field.text.count("\n") + 2, 16)
        return tag("textarea", field.text, name=field.name, rows=rows, spellcheck="false", placeholder="JSON")
    if _is_a_day(field):
        return tag("input", type="date", name=field.name, value=field.text)
    if answers.types_of(field.schema) & {"integer", "number"} and "\n" not in field.text:
        return tag("input", name=field.name, value=field.text, placeholder=hint, autocomplete="off")
    # HTML drops a text area's first line break.
    return tag("textarea", f"\n{field.text}", name=field.name, rows=1, placeholder=hint, kind="grows")


def _is_a_day(field: _Field) -> bool:
    return field.schema.get("format") == "date" and bool(re.fullmatch(r"([0-9]{4}-[0-9]{2}-[0-9]{2})?", field.text))


def _value(field: _Field, typed: Typed) -> Any:
    if field.kind == "object":
        had = field.was if isinstance(field.was, dict) else {}
        merged = had | {key: _value(part, typed) for key, part in field.parts()}
        return _or_empty(field, {key: value for key, value in merged.items() if value is not ABSENT})
    if field.kind == "list":
        found = (re.fullmatch(rf"{re.escape(field.name)}\.([0-9]{{1,15}})#", name) for name in typed)
        values = [_value(field.item(int(match[1])), typed) for match in found if match]
        return _or_empty(field, [value for value in values if value is not ABSENT])
    text = typed.get(field.name, "")
    if text == field.text:
        return field.was
    if not text:
        return ABSENT
    if field.kind == "json":
        return answers.from_json(text, field.label)
    if field.kind == "line":
        return answers.value_of(text, field.schema, field.label)
    choices = {str(at): value for at, (_, value) in enumerate(answers.choices_of(field.schema))}
    if text not in choices:
        raise ValueError(f"{field.label} has other choices now. Open the form again.")
    return choices[text]


def _or_empty(field: _Field, value: dict[str, Any] | list[Any]) -> Any:
    """An optional object or list with nothing in it stays left out."""
    if value or isinstance(field.was, dict | list):
        return value
    return (
        value if field.is_required and field.was is ABSENT and (field.kind == "list" or not field.within) else field.was
    )
