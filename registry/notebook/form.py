"""A form in which to try a tool, made from its schema."""

from collections.abc import Callable
from typing import Any

from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.notebook import kernel, markup
from agent_runtime.registry.notebook.fields import Field, arguments, fields_of
from agent_runtime.registry.notebook.markup import tag
from agent_runtime.registry.notebook.showing import Described
from agent_runtime.registry.schema import results

_MAX_SHOWN = 10_000


def form(tool: Described, validate: Callable[[Any], Any], call: Callable[[Any], Any]) -> Any:
    widgets = kernel.widgets()
    name = tool["name"]
    fields = fields_of(tool)
    inputs = [_input(widgets, field) for field in fields]
    outcome = widgets.HTML()

    def button(label: str, act: Any, **look: Any) -> Any:
        def clicked(_: object) -> None:
            made.disabled = True
            try:
                text = act(arguments(fields, [one.value for one in inputs]))
                tone = "good"
            except ToolError as error:
                text = str(error)
                tone = "bad"
            finally:
                made.disabled = False
            outcome.value = markup.bare(tag("div", tag("code", markup.clip(text, _MAX_SHOWN)), kind=f"note {tone}"))

        made = widgets.Button(description=label, **look)
        made.on_click(clicked)
        return made

    buttons = [
        button("Validate", lambda args: f"Valid: {results.as_text(validate(args))}"),
        button("Run", lambda args: results.as_text(call(args)), button_style="primary"),
    ]
    if tool["approval"]:
        warning = "Run calls the tool for real, with no approval and no journal."
    else:
        warning = "Run calls the tool for real, with no journal."
    heading = markup.bare(markup.title(tool["display_name"]), markup.dim(markup.clip(tool["description"], 600)))
    parts = [
        widgets.HTML(heading),
        *(
            widgets.HBox([one, widgets.HTML(markup.bare(markup.dim(markup.one_line(field.about, 160))))])
            for one, field in zip(inputs, fields, strict=True)
        ),
        widgets.HBox([*buttons, widgets.HTML(markup.bare(markup.dim(warning)))]),
        outcome,
    ]
    return kernel.described(widgets.VBox(parts), f"A form for {markup.one_line(name, 80)}. It needs a running kernel.")


def _input(widgets: Any, field: Field) -> Any:
    look = {
        "description": field.label,
        "style": {"description_width": "130px"},
        "layout": {"width": "400px", "flex": "none"},
    }
    if field.options:
        return widgets.Dropdown(options=[("", ""), *field.options], **look)
    if field.is_structure:
        return widgets.Textarea(placeholder=field.hint, **look)
    return widgets.Text(placeholder=field.hint, **look)
