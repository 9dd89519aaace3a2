"""A form in which to try a tool, made from its schema."""

import json
from typing import TYPE_CHECKING, Any

from agent_runtime.registry import kernel, markup, results
from agent_runtime.registry.errors import InvalidArguments, ToolError
from agent_runtime.registry.markup import tag
from agent_runtime.registry.showing import parameters_of, type_of

if TYPE_CHECKING:
    from agent_runtime.registry.tools import ToolRegistry

_MAX_SHOWN = 10_000


def form(tools: "ToolRegistry", name: str) -> Any:
    widgets, tool = kernel.widgets(), tools.describe(name)
    fields = {parameter: _Field(widgets, parameter, *rest) for parameter, *rest in parameters_of(tool)}
    outcome = widgets.HTML()

    def button(label: str, act: Any, **look: Any) -> Any:
        def clicked(_: object) -> None:
            made.disabled = True
            try:
                args = {parameter: field.value() for parameter, field in fields.items() if field.is_filled()}
                text, tone = act(args), "good"
            except ToolError as error:
                text, tone = str(error), "bad"
            finally:
                made.disabled = False
            outcome.value = markup.bare(tag("div", tag("code", markup.clip(text, _MAX_SHOWN)), kind=f"note {tone}"))

        made = widgets.Button(description=label, **look)
        made.on_click(clicked)
        return made

    buttons = [
        button("Validate", lambda args: f"Valid: {results.as_text(tools.validate(name, args))}"),
        button("Run", lambda args: results.as_text(tools.call(name, args)), button_style="primary"),
    ]
    warning = f"Run calls the tool for real, with no {'approval and no ' if tool['approval'] else ''}journal."
    heading = markup.bare(markup.title(tool["display_name"]), markup.dim(markup.clip(tool["description"], 600)))
    parts = [
        widgets.HTML(heading),
        *(field.box for field in fields.values()),
        widgets.HBox([*buttons, widgets.HTML(markup.bare(markup.dim(warning)))]),
        outcome,
    ]
    return kernel.described(widgets.VBox(parts), f"A form for {markup.one_line(name, 80)}. It needs a running kernel.")


class _Field:
    """An empty field leaves its argument out."""

    def __init__(self, widgets: Any, name: str, schema: Any, required: Any) -> None:
        self._name = name
        kind = schema.get("type")
        self._is_text = kind == "string" or (isinstance(kind, list) and "string" in kind)
        self._is_anything = kind is None and not schema.keys() & {"anyOf", "oneOf", "allOf", "properties"}
        self._choices = schema.get("enum") or ([True, False] if kind == "boolean" else None)
        look = {
            "description": markup.one_line(name, 60) + (" *" if required else ""),
            "style": {"description_width": "130px"},
            "layout": {"width": "400px", "flex": "none"},
        }
        if self._choices:
            options = [(markup.one_line(markup.as_text(choice), 60), at) for at, choice in enumerate(self._choices)]
            self._input = widgets.Dropdown(options=[("", ""), *options], **look)
        elif kind in ("array", "object"):
            self._input = widgets.Textarea(placeholder=f"{kind}, as JSON", **look)
        else:
            self._input = widgets.Text(placeholder=type_of(schema), **look)
        about = markup.bare(markup.dim(markup.one_line(str(schema.get("description", "")), 160)))
        self.box = widgets.HBox([self._input, widgets.HTML(about)])

    def is_filled(self) -> bool:
        return bool(self._input.value != "")

    def value(self) -> Any:
        typed = self._input.value
        if self._choices:
            return self._choices[typed]
        if self._is_text:
            return typed
        try:
            return json.loads(typed)
        except (ValueError, RecursionError):
            if self._is_anything or not typed.lstrip().startswith(("{", "[")):
                return typed  # If text will not do, the schema says what will.
            raise InvalidArguments(f"{self._name} is not valid JSON. Put names and text in double quotes.") from None
