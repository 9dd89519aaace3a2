"""Arguments that configuration sets: out of the model's schema, and still held to their own."""

import difflib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError
from agent_runtime.registry.schema.data import NotData, plain
from agent_runtime.registry.schema.repair import repair
from agent_runtime.registry.schema.subschemas import in_place
from agent_runtime.registry.schema.validation import (
    MAX_ARGUMENT_DEPTH,
    MAX_ARGUMENT_SIZE,
    Schema,
    compile_schema,
    standardize,
)


def check(whole: Schema, fixed: Mapping[str, Any], is_used: Callable[[str], bool]) -> None:
    """`is_used` says whether the handler is known to take a name that the schema does not declare."""
    for name, value in fixed.items():
        if name in whole.properties:
            if templates.has_placeholders(value):
                continue
            fault = _fault(whole, name, value)
            if fault:
                raise DefinitionError(fault)
        elif not is_used(name):
            near = difflib.get_close_matches(name, whole.properties.keys() - fixed.keys(), n=1, cutoff=0.75)
            if near:  # The argument that was meant would be left for the model to set.
                raise DefinitionError(f"{name!r} is not a parameter. Did you mean {near[0]!r}?")


def without(whole: Schema, fixed: Mapping[str, Any]) -> Schema:
    """The schema that is left for the model."""
    if not fixed.keys() & whole.properties.keys():
        return whole
    schema = standardize(whole.json)
    for part in in_place(schema):
        for name in fixed:
            part.get("properties", {}).pop(name, None)
        if "required" in part:
            part["required"] = [name for name in part["required"] if name not in fixed]
    return compile_schema(schema, takes_others=whole.others != "none", local_times=whole.local_times)


def converters(
    whole: Schema, fixed: Mapping[str, Any], typed: Mapping[str, Callable[[Any], Any]]
) -> dict[str, Callable[[Any], Any]]:
    """For each fixed argument, what makes its filled-in value the type that the handler expects."""
    return {name: partial(_converted, whole, name, typed.get(name)) for name in fixed}


def _converted(whole: Schema, name: str, typed: Callable[[Any], Any] | None, value: Any) -> Any:
    """The environment gives only text, and the text "false" is true to Python."""
    if not isinstance(value, str):
        return value
    if name in whole.properties:
        value = repair(whole, {name: value}).get(name)
        fault = _fault(whole, name, value)
        if fault:
            raise ToolError(f"The tool is set up wrongly: {fault}")
    if typed is None:
        return value
    try:
        return typed(value)
    except ValueError:
        raise ToolError(f"The tool is set up wrongly: the value of {name!r} does not fit its type.") from None


def _fault(whole: Schema, name: str, value: Any) -> str | None:
    try:
        data = plain({name: value}, max_depth=MAX_ARGUMENT_DEPTH, max_size=MAX_ARGUMENT_SIZE)
    except NotData:  # An object of the program's own, such as a client.
        return None
    keyword = whole.broken_keyword(name, data[name])
    if keyword is None:
        return None
    return f"the value of {name!r} breaks that parameter's {keyword!r}."  # It is not quoted: it may be a key.
