"""What a Python function says of itself: its parameters, their types, and its docstring."""

import inspect
import re
import typing
from collections.abc import Callable, Container
from functools import partial
from typing import Annotated, Any

from pydantic import Field, PydanticUserError, create_model

from agent_runtime.registry.compat import tagged_unions
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.registry.schema.subschemas import Json, walk

_BY_KEYWORD = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
_SECTION = re.compile(
    r"^(?:(?:Args|Arguments|Parameters|Returns|Raises|Yields|Examples?)(?::$|\n-{3,}$)|:param )", re.M
)
_PLAIN = (Any, str, bool, float, dict, list, type(None), inspect.Parameter.empty)


def signature_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """The parameters, with annotations that were written as text evaluated where that can be done."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # A built-in that does not say what it takes.
        return [inspect.Parameter("arguments", inspect.Parameter.VAR_KEYWORD)]
    source = inspect.unwrap(_without_partial(function))
    namespace = getattr(source, "__globals__", None) or getattr(type(source).__call__, "__globals__", {})
    return [parameter.replace(annotation=_evaluate(parameter.annotation, namespace)) for parameter in parameters]


def description_of(function: Callable[..., Any]) -> str:
    return _SECTION.split(_docstring(function))[0].strip()


def schema_of(function: Callable[..., Any], parameters: list[inspect.Parameter]) -> Json:
    named = [parameter for parameter in parameters if parameter.kind in _BY_KEYWORD]
    fields: dict[str, Any] = {}
    for at, parameter in enumerate(named):  # Neutral field names, since pydantic reserves some.
        if isinstance(parameter.annotation, str):
            raise DefinitionError(
                f"the annotation {parameter.annotation!r} of {parameter.name!r} names something that its module "
                "does not define. Import or define it at the top level."
            )
        annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[f"field_{at}"] = (Annotated[annotation, Field(alias=parameter.name)], default)
    try:
        schema: Json = create_model("Arguments", **fields).model_json_schema()
    except PydanticUserError as error:
        raise DefinitionError(
            f"a parameter's type has no JSON form ({error.message.partition('. ')[0]}). "
            "Change its annotation, or give it a value under 'fixed'."
        ) from None
    for _, node in walk(schema):
        node.pop("title", None)
    for name, text in _documented(function).items():
        if name in schema["properties"]:
            schema["properties"][name].setdefault("description", text)
    return schema | {"additionalProperties": any(p.kind is p.VAR_KEYWORD for p in parameters) and bool(named)}


def converters_of(parameters: list[inspect.Parameter], also: Container[str]) -> dict[str, Callable[[Any], Any]]:
    """For each parameter whose annotation asks for more than JSON data, or that is in `also`, what makes it."""
    return {
        parameter.name: _Converter(parameter.annotation)
        for parameter in parameters
        if parameter.kind in _BY_KEYWORD
        and not isinstance(parameter.annotation, str)
        and parameter.annotation is not parameter.empty
        and (parameter.name in also or not _is_plain(parameter.annotation))
    }


def takes_others(parameters: list[inspect.Parameter], schema: Json, fixed: Container[str]) -> bool:
    """Whether undeclared arguments would land in `**kwargs`, and never in a parameter that the schema hides."""
    shown = schema.get("properties", ())
    hides = any(p.kind in _BY_KEYWORD and p.name not in fixed and p.name not in shown for p in parameters)
    return not hides and any(p.kind is p.VAR_KEYWORD for p in parameters)


def check_fit(parameters: list[inspect.Parameter], names: list[str], *, closed: bool) -> None:
    """Refuse now a handler that every call would fail on."""
    takes = [parameter.name for parameter in parameters if parameter.kind in _BY_KEYWORD]
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        for name in names:
            if name not in takes:
                raise DefinitionError(f"it takes no keyword argument {name!r}. Add that parameter, or **kwargs.")
    for parameter in parameters:
        is_variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if parameter.default is not parameter.empty or is_variadic:
            continue
        if parameter.name not in takes:
            raise DefinitionError(f"its parameter {parameter.name!r} is positional-only, and arguments go by keyword.")
        if closed and parameter.name not in names:
            raise DefinitionError(
                f"it needs {parameter.name!r}, which the tool does not declare. Declare it, or give it a default."
            )


class _Converter:
    """Built on first use, since most tools of a large registry are never called."""

    def __init__(self, annotation: Any) -> None:
        self._annotation = annotation
        self._convert: Callable[[Any], Any] | None = None

    def __call__(self, value: Any) -> Any:
        if self._convert is None:
            try:
                self._convert = tagged_unions.validator_for(self._annotation)
            except PydanticUserError:
                self._convert = lambda same: same
        return None if value is None else self._convert(value)


def _is_plain(annotation: Any) -> bool:
    if typing.get_origin(annotation) in (list, dict):
        return all(map(_is_plain, typing.get_args(annotation)))
    return any(annotation is plain for plain in _PLAIN)


def _evaluate(annotation: Any, namespace: dict[str, Any]) -> Any:
    if annotation is inspect.Parameter.empty or isinstance(annotation, type):
        return annotation
    holder = type("Holder", (), {"__annotations__": {"value": annotation}})
    try:
        return typing.get_type_hints(holder, namespace, namespace, include_extras=True)["value"]
    except (NameError, TypeError, SyntaxError, AttributeError):
        return str(annotation)


def _without_partial(function: Callable[..., Any]) -> Callable[..., Any]:
    if isinstance(function, partial):
        return function.func
    return function


def _docstring(function: Callable[..., Any]) -> str:
    return inspect.getdoc(_without_partial(function)) or ""


def _documented(function: Callable[..., Any]) -> dict[str, str]:
    """Each parameter's description, in the Google, Sphinx or NumPy style."""
    text = _docstring(function)
    if "\n" not in text and ":param" not in text:
        return {}
    import griffe  # It is slow to load, and many tools have no such docstring.

    docstring = griffe.Docstring("\n" + _SECTION.sub(r"\n\g<0>", text))  # It wants a blank line above a section.
    listed = griffe.DocstringSectionParameters | griffe.DocstringSectionOtherParameters
    parameters = []
    for style in ("google", "sphinx", "numpy"):
        for section in griffe.parse(docstring, style, warnings=False):
            if isinstance(section, listed):
                parameters += section.value
    return {one.name: " ".join(one.description.split()) for one in parameters if one.description}
