"""Tools as a notebook shows them, from what `ToolRegistry.describe` gives."""

from collections.abc import Mapping, Sequence
from typing import Any

from agent_runtime.registry.notebook.markup import (
    Html,
    as_text,
    badge,
    card,
    clip,
    count,
    dim,
    join,
    one_line,
    row,
    table,
    tag,
    title,
    wide_row,
)

_MAX_PARAMETERS = 12
_LIMITS = {
    "minimum": "≥ ",
    "maximum": "≤ ",
    "exclusiveMinimum": "> ",
    "exclusiveMaximum": "< ",
    "pattern": "matches ",
    "default": "default ",
}

Described = Mapping[str, Any]


def tools_html(heading: str, tools: Sequence[Described], total: int, guidelines: str = "") -> str:
    about = tag("div", clip(guidelines, 600), kind="dim text") if guidelines else None
    return card(title(heading, badge(count(total, "tool"))), about, tools_table(tools, total))


def tools_table(tools: Sequence[Described], total: int) -> Html:
    if not total:
        return dim("No tools yet.")
    rows = [
        row(_name(tool), _parameters(tool), tool["role"], join(badges_of(tool), "<br>"), tight=(2, 3)) for tool in tools
    ]
    more = wide_row(4, f"… and {total - len(tools):,} more") if total > len(tools) else Html()
    return table(("Tool", "Parameters", "Role", "Policies"), [*rows, more])


def tools_text(heading: str, tools: Sequence[Described], total: int) -> str:
    lines = [f"{one_line(heading, 120)}: {count(total, 'tool')}"]
    for tool in tools:
        names = ", ".join(f"{name}{'' if required else '?'}" for name, _, required in parameters_of(tool))
        facts = ", ".join([tool["role"], *(text for text, _ in _policies(tool))])
        lines.append(f"  {one_line(tool['name'], 80)}({one_line(names, 80)})  [{facts}]")
    return "\n".join([*lines, f"  … and {total - len(tools):,} more"] if total > len(tools) else lines)


def parameters_of(tool: Described) -> list[tuple[str, dict[str, Any], bool]]:
    """Each one's name and schema, and whether it is required. A reference or an `or null` is looked through."""
    schema = tool["shown"].get("parameters", {})

    def plain(node: Any) -> dict[str, Any]:
        if not isinstance(node, dict):
            return {}
        options = [one for one in node.get("anyOf", ()) if one != {"type": "null"}]
        node = options[0] | node if len(options) == 1 and isinstance(options[0], dict) else node
        target = schema.get("$defs", {}).get(str(node.get("$ref")).removeprefix("#/$defs/"))
        return target | node if isinstance(target, dict) else dict(node)

    required = schema.get("required", ())
    return [(name, plain(node), name in required) for name, node in schema.get("properties", {}).items()]


def type_of(schema: Mapping[str, Any]) -> str:
    if isinstance(schema.get("enum"), list):
        return one_line(" | ".join(map(as_text, schema["enum"])), 60)
    kind = schema.get("format") or schema.get("type") or "any"
    named = " or ".join(map(str, kind)) if isinstance(kind, list) else str(kind)
    return ", ".join(
        [
            named,
            *(
                f"{sign}{one_line(as_text(schema[key]), 30)}"
                for key, sign in _LIMITS.items()
                if schema.get(key) not in (None, "")
            ),
        ]
    )


def _name(tool: Described) -> Html:
    return join([tag("code", tag("b", clip(tool["name"], 100))), dim(one_line(tool["description"], 160))])


def _parameters(tool: Described) -> Html:
    found = parameters_of(tool)
    lines = [
        tag(
            "div",
            tag("code", clip(name, 60)),
            " ",
            tag(
                "span",
                type_of(schema),
                "" if required or schema.get("default") is not None else ", optional",
                kind="dim",
            ),
            title=clip(str(schema.get("description", "")), 300),
        )
        for name, schema, required in found[:_MAX_PARAMETERS]
    ]
    return join([*lines, dim(f"… and {len(found) - len(lines)} more") if len(found) > len(lines) else None])


def badges_of(tool: Described) -> list[Html]:
    return [badge(text, tone) if tone else tag("span", text, kind="dim") for text, tone in _policies(tool)]


def _policies(tool: Described) -> list[tuple[str, str]]:
    found = [
        (not tool["enabled"], "switched off", "bad"),
        (tool["approval"], "approval by rule" if tool["approval"] == "rule" else "needs approval", "warn"),
        (tool["read_only"], "read only", ""),
        (True, f"on crash: {tool['on_crash']}", ""),
        (tool["timeout"], f"timeout {tool['timeout'] or 0:g} s", ""),
        (tool["retries"], count(tool["retries"], "retry", "retries"), ""),
        (tool["max_calls"] is not None, f"at most {count(tool['max_calls'] or 0, 'call')}", ""),
    ]
    return [(text, tone) for holds, text, tone in found if holds]
