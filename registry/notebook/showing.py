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
from agent_runtime.registry.schema.data import as_list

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
    about = None
    if guidelines:
        about = tag("div", clip(guidelines, 600), kind="dim text")
    return card(title(heading, badge(count(total, "tool"))), about, tools_table(tools, total))


def tools_table(tools: Sequence[Described], total: int) -> Html:
    if not total:
        return dim("No tools yet.")
    rows = [
        row(_name(tool), _parameters(tool), tool["role"], join(badges_of(tool), "<br>"), tight=(2, 3)) for tool in tools
    ]
    if total > len(tools):
        rows.append(wide_row(4, f"… and {total - len(tools):,} more"))
    return table(("Tool", "Parameters", "Role", "Policies"), rows)


def tools_text(heading: str, tools: Sequence[Described], total: int) -> str:
    lines = [f"{one_line(heading, 120)}: {count(total, 'tool')}"]
    for tool in tools:
        names = ", ".join(_marked_if_optional(name, required) for name, _, required in parameters_of(tool))
        facts = ", ".join([tool["role"], *(text for text, _ in _policies(tool))])
        lines.append(f"  {one_line(tool['name'], 80)}({one_line(names, 80)})  [{facts}]")
    if total > len(tools):
        lines.append(f"  … and {total - len(tools):,} more")
    return "\n".join(lines)


def _marked_if_optional(name: str, required: bool) -> str:
    return name if required else f"{name}?"


def parameters_of(tool: Described) -> list[tuple[str, dict[str, Any], bool]]:
    """Each one's name and schema, and whether it is required. A reference or an `or null` is looked through."""
    schema = tool["shown"].get("parameters", {})

    def plain(node: Any) -> dict[str, Any]:
        if not isinstance(node, dict):
            return {}
        options = [one for one in node.get("anyOf", ()) if one != {"type": "null"}]
        if len(options) == 1 and isinstance(options[0], dict):
            node = options[0] | node
        target = schema.get("$defs", {}).get(str(node.get("$ref")).removeprefix("#/$defs/"))
        if isinstance(target, dict):
            node = target | node
        return dict(node)

    required = schema.get("required", ())
    return [(name, plain(node), name in required) for name, node in schema.get("properties", {}).items()]


def type_of(schema: Mapping[str, Any]) -> str:
    if isinstance(schema.get("enum"), list):
        return one_line(" | ".join(map(as_text, schema["enum"])), 60)
    kind = schema.get("format") or schema.get("type") or "any"
    facts = [" or ".join(map(str, as_list(kind)))]
    for key, sign in _LIMITS.items():
        if schema.get(key) not in (None, ""):
            facts.append(f"{sign}{one_line(as_text(schema[key]), 30)}")
    return ", ".join(facts)


def _name(tool: Described) -> Html:
    return join([tag("code", tag("b", clip(tool["name"], 100))), dim(one_line(tool["description"], 160))])


def _parameters(tool: Described) -> Html:
    found = parameters_of(tool)
    lines = [_parameter(name, schema, required) for name, schema, required in found[:_MAX_PARAMETERS]]
    if len(found) > _MAX_PARAMETERS:
        lines.append(dim(f"… and {len(found) - _MAX_PARAMETERS} more"))
    return join(lines)


def _parameter(name: str, schema: Mapping[str, Any], required: bool) -> Html:
    facts = type_of(schema)
    if not required and schema.get("default") is None:
        facts += ", optional"
    about = clip(str(schema.get("description", "")), 300)
    return tag("div", tag("code", clip(name, 60)), " ", tag("span", facts, kind="dim"), title=about)


def badges_of(tool: Described) -> list[Html]:
    return [_policy_badge(text, tone) for text, tone in _policies(tool)]


def _policy_badge(text: str, tone: str) -> Html:
    if tone:
        return badge(text, tone)
    return tag("span", text, kind="dim")


def _policies(tool: Described) -> list[tuple[str, str]]:
    """The text and the tone of each."""
    found = []
    if not tool["enabled"]:
        found.append(("switched off", "bad"))
    if tool["approval"] == "rule":
        found.append(("approval by rule", "warn"))
    elif tool["approval"]:
        found.append(("needs approval", "warn"))
    if tool["terms"] and tool["terms"]["count"] > 1:
        found.append((f"{tool['terms']['count']} approvers", "warn"))
    found += [(f"at most {limit}", "warn") for limit in tool["limits"]]
    if tool["read_only"]:
        found.append(("read only", ""))
    found.append((f"on crash: {tool['on_crash']}", ""))
    if tool["timeout"]:
        found.append((f"timeout {tool['timeout']:g} s", ""))
    if tool["retries"]:
        found.append((count(tool["retries"], "retry", "retries"), ""))
    if tool["max_calls"] is not None:
        found.append((f"at most {count(tool['max_calls'], 'call')}", ""))
    return found
