"""Variables, DataFrames and widgets. A model gives names here, never expressions, so reading runs none of its code."""

import datetime
import inspect
import json
import numbers
import re
import sys
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from agent_runtime.registry.errors import ToolError, suggestion
from agent_runtime.registry.notebook import kernel, markup
from agent_runtime.registry.schema import results

MAX_ROWS = 200
MAX_LISTED = 200

_SECRET_COLUMN = re.compile(r"(api|access|private).?key|secret|passw|credential|authorization|token$", re.IGNORECASE)
_SECRET = re.compile(rf"(^|_)(key|token|pwd|dsn)($|_)|{_SECRET_COLUMN.pattern}", re.IGNORECASE)
_LOGIN = re.compile(r"://[^/\s]*:[^/\s]*@")
_HIDDEN = "(hidden)"


class Data:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def variables(self) -> dict[str, Any]:
        """Without the names that start with an underscore, and those that IPython put there."""
        shell = kernel.shell()
        its_own = {}
        if shell and shell.user_ns is self._namespace:
            its_own = shell.user_ns_hidden
        return {
            name: value
            for name, value in list(self._namespace.items())
            if isinstance(name, str) and not name.startswith("_") and its_own.get(name, its_own) is not value
        }

    def find(self, name: str) -> Any:
        variables = self.variables()
        if name not in variables:
            raise ToolError(f"There is no variable {name!r}. {suggestion(name, variables)}")
        return variables[name]

    def list_variables(self) -> dict[str, Any]:
        """List the variables with their types, the values of simple ones, and the sizes of the others."""
        found = [(name, value) for name, value in self.variables().items() if not is_code(value)]
        listed = [
            {"name": name, "type": type(value).__name__, **summary(name, value)} for name, value in found[:MAX_LISTED]
        ]
        return {"variables": listed, "truncated": len(found) > MAX_LISTED}

    def list_dataframes(self) -> list[dict[str, Any]]:
        """List the pandas DataFrames, with their numbers of rows and their columns' types."""
        return [
            {
                "name": name,
                "rows": len(frame),
                "columns": {str(c): str(kind) for c, kind in frame.dtypes.iloc[:MAX_LISTED].items()},
            }
            for name, frame in self.variables().items()
            if is_a(frame, "pandas", "DataFrame")
        ]

    def read_rows(
        self,
        name: str,
        start: Annotated[int, Field(ge=0)] = 0,
        limit: Annotated[int, Field(ge=1, le=MAX_ROWS)] = 20,
        columns: list[str] | None = None,
    ) -> dict[str, Any]:
        """Read rows of a DataFrame or Series.

        Args:
            start: The position of the first row, from 0.
            columns: Left out, all of them.
        """
        frame = self.find(name)
        if is_a(frame, "pandas", "Series"):
            frame = frame.to_frame()
        if not is_a(frame, "pandas", "DataFrame"):
            raise ToolError(f"{name} is a {type(frame).__name__}, not a DataFrame. Use list_dataframes to find one.")
        names = [str(column) for column in frame.columns]
        for column in columns or ():
            if column not in names:
                raise ToolError(f"{name} has no column {column!r}. {suggestion(column, names)}")
        if columns:
            places = [at for column in columns for at, known in enumerate(names) if known == column]
        else:
            places = list(range(len(names)))
        page = frame.iloc[start : start + limit, places]
        readers = [_reader_for(names[at]) for at in places]
        return {
            "columns": [names[at] for at in places],
            "index": [_cell(label) for label in page.index],
            "rows": [
                [read(value) for read, value in zip(readers, values, strict=True)]
                for values in page.itertuples(index=False, name=None)
            ],
            "total_rows": len(frame),
        }

    def read_widgets(self) -> list[dict[str, Any]]:
        """List the widgets with their values. One inside a box is named by its place, such as form[1]."""
        return [
            {
                "name": name,
                "type": type(widget).__name__,
                "label": getattr(widget, "description", ""),
                **_state(name, widget),
            }
            for name, widget in list(self._widgets().items())[:MAX_LISTED]
        ]

    def set_widget(self, name: str, value: Any) -> dict[str, Any]:
        """Set a widget's value, as its user would. Gives the value that it then has."""
        widgets = self._widgets()
        if name not in widgets:
            raise ToolError(f"There is no widget {name!r}. {suggestion(name, widgets)}")
        widget = widgets[name]
        if not hasattr(widget, "disabled") or widget.disabled:
            raise ToolError(f"{name} is disabled, or only shows something, so it cannot be set.")
        widget.value = _for_widget(widget, value)
        return _state(name, widget)

    def _widgets(self) -> dict[str, Any]:
        found: dict[int, tuple[str, Any]] = {}
        queue = [(name, value) for name, value in self.variables().items() if is_a(value, "ipywidgets", "DOMWidget")]
        for name, widget in queue:  # It grows as boxes are opened. A widget keeps the first name that it is met by.
            if id(widget) not in found:
                found[id(widget)] = name, widget
                queue += [(f"{name}[{at}]", child) for at, child in enumerate(getattr(widget, "children", ()))]
        return {name: widget for name, widget in found.values() if widget.has_trait("value")}


def is_a(value: Any, module: str, name: str) -> bool:
    """A library that has not been imported can have made nothing."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_code(value: Any) -> bool:
    return inspect.ismodule(value) or inspect.isclass(value) or inspect.isroutine(value)


def summary(name: str, value: Any) -> dict[str, Any]:
    """What is inside a container or an object is not shown, since it may be a secret."""
    if isinstance(value, str | numbers.Number | datetime.date | None):
        if _SECRET.search(name) or (isinstance(value, str) and _LOGIN.search(value[:2000])):
            return {"value": _HIDDEN}
        if isinstance(value, str):
            return {"value": markup.clip(value, 200)}
        return {"value": _cell(value)}
    if is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series") or is_a(value, "numpy", "ndarray"):
        return {"shape": list(value.shape)}
    if isinstance(value, list | tuple | set | dict | bytes):
        return {"length": len(value)}
    return {}


def _reader_for(column: str) -> Callable[[Any], Any]:
    if _SECRET_COLUMN.search(column):
        return lambda _: _HIDDEN
    return _cell


def _cell(value: Any) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas and pandas.api.types.is_scalar(value) and pandas.isna(value):
        return None
    if is_a(value, "numpy", "generic"):
        value = value.item()
    if isinstance(value, bytes | memoryview):
        return f"({len(value):,} bytes)"
    if isinstance(value, str) and _LOGIN.search(value[:2000]):
        return _HIDDEN
    if isinstance(value, str):
        return markup.clip(value, 1000)
    if isinstance(value, int) and value.bit_length() > 600:
        return "(a very large number)"
    text = results.as_text([value])
    if len(text) <= 1000 and text.startswith("["):
        return json.loads(text)[0]
    return markup.clip(text, 1000)


def _state(name: str, widget: Any) -> dict[str, Any]:
    name_and_label = f"{name}_{getattr(widget, 'description', '')}".replace(" ", "_")
    if is_a(widget, "ipywidgets", "Password") or _SECRET.search(name_and_label):
        return {"value": _HIDDEN}
    state = {"value": _cell(widget.value)}
    for key in ("min", "max"):
        if widget.has_trait(key):
            state[key] = _cell(getattr(widget, key))
    if widget.has_trait("options"):
        state["options"] = [_cell(value) for value in _options(widget)[:MAX_LISTED]]
    return state


def _options(widget: Any) -> list[Any]:
    options = widget.options
    if isinstance(options, dict):
        return list(options.values())
    if all(isinstance(one, tuple | list) and len(one) == 2 for one in options):
        return [value for _label, value in options]
    return list(options)


def _for_widget(widget: Any, value: Any) -> Any:
    """JSON has no dates or tuples."""
    for kind, parse in (
        ("DatetimePicker", datetime.datetime),
        ("DatePicker", datetime.date),
        ("TimePicker", datetime.time),
    ):
        if is_a(widget, "ipywidgets", kind) and isinstance(value, str):
            return parse.fromisoformat(value)
    if not widget.has_trait("options"):
        return value
    shown = [(_cell(option), option) for option in _options(widget)]

    def chosen(given: Any) -> Any:
        for as_shown, option in shown:
            if as_shown == given:
                return option
        raise ToolError(f"{given!r} is not one of its options: {markup.one_line(repr([s for s, _ in shown]), 500)}.")

    if isinstance(widget.value, tuple) and isinstance(value, list):
        return tuple(map(chosen, value))
    return chosen(value)
