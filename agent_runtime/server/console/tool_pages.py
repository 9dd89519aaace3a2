"""The list of tools, and each one as a form made from its schema."""

from collections.abc import Mapping
from typing import Any

from agent_runtime.registry.definition.roles import allows
from agent_runtime.registry.notebook.fields import Field, arguments, fields_of, json_or_text
from agent_runtime.registry.notebook.markup import Html, as_text, badge, clip, count, dim, join, one_line, tag
from agent_runtime.registry.notebook.showing import badges_of
from agent_runtime.server.console.parts import Page, address, button, empty, form, heading, labelled, link, pretty
from agent_runtime.server.run_service import RunService

_MOST = 200


def tools(service: RunService, words: str) -> Page:
    every = [(one, name) for one in map(service.of_app, service.apps) for name in one.tools]
    if not every:
        if service.app:
            why = "Serve an agent that has some, as "
        else:
            why = "It was given only a database. Start it as "
        none = empty("This server has no tools.", why, tag("code", "agent-runtime serve APP"), ".")
        return Page("Tools", "tools", join([heading("Tools"), none]))
    wanted = words.casefold()
    names = [
        (one, name) for one, name in every if wanted in f"{name} {one.tools[name].get('description', '')}".casefold()
    ]
    has_several = len(service.apps) > 1
    items = [
        tag(
            "li",
            link(
                tag("code", one_line(tool["name"], 100)),
                "tool",
                name=tool["name"],
                app=tool["app"] if has_several else None,
            ),
            tag("span", one_line(tool["description"], 160), kind="about"),
            tag(
                "span", join([badge(tool["app"]) if has_several else None, badge(tool["role"]), *badges_of(tool)], " ")
            ),
        )
        for tool in (one.describe(name) for one, name in names[:_MOST])
    ]
    search = tag("input", name="find", type="search", value=words, placeholder="Find a tool", aria_label="Find a tool")
    body = [heading("Tools", tag("form", search, data_go="tools", role="search"))]
    if items:
        body.append(tag("ul", *items, kind="list tools"))
    else:
        body.append(empty("No tool matches.", link("See all tools", "tools")))
    if len(names) > _MOST:
        body.append(dim(f"… and {count(len(names) - _MOST, 'more tool')}. Search to find them."))
    return Page("Tools", "tools", join(body))


def tool(service: RunService, role: str, name: str) -> Page:
    tool = service.describe(name)
    needed = tool["role"] if allows(tool["role"], "operator") else "operator"
    run = None
    if not tool["enabled"]:
        note = "It is switched off."
    elif not allows(role, needed):
        note = f"Running it needs the role {needed}."
    else:
        run = button("Run", "main", data_post=address("call", name=name, app=tool["app"]))
        if tool["approval"] is True:
            note = "Run calls the tool for real, once it is approved."
        else:
            note = "Run calls the tool for real."
    whole = labelled(
        "All arguments, as JSON", tag("textarea", name="args", rows=5), "If filled, the fields are not used."
    )
    variables = labelled("Variables, as a JSON object", tag("textarea", name="variables", rows=2))
    body = [
        heading(one_line(tool["display_name"], 200), badge(tool["role"]), *badges_of(tool)),
        tag("p", clip(tool["description"], 5000), kind="text"),
        form(
            address("validate", name=name, app=tool["app"]),
            *(_field(field, at) for at, field in enumerate(fields_of(tool))),
            tag("details", tag("summary", "JSON and variables"), whole, variables),
            tag("div", button("Validate"), run, tag("span", note, kind="dim"), kind="actions"),  # Enter only validates.
            kind="stack",
        ),
        tag("details", tag("summary", "What a model is shown"), tag("pre", pretty(tool["shown"]))),
    ]
    return Page(one_line(name, 60), "tools", join(body))


def typed_arguments(tool: Mapping[str, Any], typed: Mapping[str, str]) -> Any:
    whole = typed.get("args", "").strip()
    if whole:
        return json_or_text(whole, "The text")
    fields = fields_of(tool)
    return arguments(fields, [typed.get(f"field{at}", "") for at in range(len(fields))])


def _field(field: Field, at: int) -> Html:
    name = f"field{at}"
    default = None
    if field.schema.get("default") is not None:
        default = f"default: {as_text(field.schema['default'])}"
    if field.options:
        control = tag(
            "select",
            tag("option", default, value=Html()),
            *(tag("option", text, value=key) for text, key in field.options),
            name=name,
        )
    elif field.is_structure:
        control = tag("textarea", name=name, rows=3, placeholder=field.hint)
    elif field.is_text and field.hint == "string":
        control = tag("textarea", name=name, rows=1, placeholder=field.hint)
    else:
        control = tag("input", name=name, placeholder=field.hint, autocomplete="off")
    return labelled(field.label, control, clip(field.about, 600))
