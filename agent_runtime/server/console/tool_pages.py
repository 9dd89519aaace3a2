"""The list of tools, and each one as a form made from its schema."""

from collections.abc import Mapping
from typing import Any

from agent_runtime import Workflow
from agent_runtime.registry.definition.roles import allows
from agent_runtime.registry.notebook.markup import Html, badge, clip, count, dim, join, one_line, tag
from agent_runtime.registry.notebook.showing import badges_of
from agent_runtime.server.console import forms
from agent_runtime.server.console.parts import (
    Page,
    address,
    button,
    empty,
    form,
    heading,
    labelled,
    link,
    pretty,
    section,
)
from agent_runtime.server.run_service import RunService
from agent_runtime.workflow import tools_of

_MOST = 200
_ARGUMENTS = "All arguments"


def tools(service: RunService, words: str) -> Page:
    every = [(one, name) for one in map(service.of_app, service.apps) for name in one.tools]
    if not every and not _of_workflows(service, ""):
        if service.app:
            why = "Serve an agent that has some, as "
        else:
            why = "It was given only a database. Start it as "
        none = empty("This server has no tools.", why, tag("code", "agent-runtime serve app.py"), ".")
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
    body += _of_workflows(service, wanted)
    if len(body) == 1:
        body.append(empty("No tool matches.", link("See all tools", "tools")))
    if len(names) > _MOST:
        body.append(dim(f"… and {count(len(names) - _MOST, 'more tool')}. Search to find them."))
    return Page("Tools", "tools", join(body))


def tool(service: RunService, name: str) -> Page:
    tool = service.describe(name)
    needed = tool["role"] if allows(tool["role"], "operator") else "operator"
    run = None
    if not tool["enabled"]:
        note = "It is switched off."
    elif not allows(service.role, needed):
        note = f"Running it needs the role {needed}."
    else:
        run = button("Run", "main", data_post=address("call", name=name, app=tool["app"]))
        if tool["approval"] is True:
            note = "Run calls the tool for real, once it is approved."
        else:
            note = "Run calls the tool for real."
    variables = labelled("Variables, as a JSON object", tag("textarea", name="variables", rows=2))
    body = [
        heading(one_line(tool["display_name"], 200), badge(tool["role"]), *badges_of(tool)),
        tag("p", clip(tool["description"], 5000), kind="text"),
        form(
            address("validate", name=name, app=tool["app"]),
            forms.fields(_parameters(tool), _ARGUMENTS),
            tag("details", tag("summary", "Variables"), variables),
            tag("div", button("Validate"), run, tag("span", note, kind="dim"), kind="actions"),  # Enter only validates.
            kind="stack",
        ),
        tag("details", tag("summary", "What a model is shown"), tag("pre", pretty(tool["shown"]))),
    ]
    return Page(one_line(name, 60), "tools", join(body))


def typed_arguments(tool: Mapping[str, Any], typed: forms.Typed) -> Any:
    args = forms.value_in(typed, _parameters(tool), _ARGUMENTS)
    return {} if args is forms.ABSENT else args


def _parameters(tool: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": {}, **tool["shown"].get("parameters", {})}


def _of_workflows(service: RunService, wanted: str) -> list[Html]:
    """They are called by its nodes, with what only those know, so they cannot be tried here."""
    sections = []
    for name, app in service.apps.items():
        found = tools_of(app) if isinstance(app, Workflow) else {}
        items = [
            tag("li", tag("code", one_line(tool, 100)), tag("span", one_line(about, 160), kind="about"))
            for tool, about in found.items()
            if wanted in f"{tool} {about}".casefold()
        ]
        if items:
            listed = tag("ul", *items[:_MOST], kind="list tools")
            sections.append(section(f"Of the workflow {one_line(name, 60)}", dim("Only its nodes call these."), listed))
    return sections
