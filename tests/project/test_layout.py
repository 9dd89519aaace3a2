"""Rules of the source that no linter holds."""

import ast
from pathlib import Path

from tests.support.processes import ROOT

SOURCES = sorted(
    path for folder in ("agent_runtime", "registry", "checkpointers") for path in (ROOT / folder).rglob("*.py")
)
# Documented by their owners, despite the underscore.
PROTOCOLS = {
    "_asdict",
    "_replace",
    "_fields",
    "_make",
    "_exit",
    "_getframe",
    "_repr_html_",
    "_repr_pretty_",
    "_repr_mimebundle_",
}


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name not in PROTOCOLS


def underscore_names_of_others(path: Path):
    nodes = list(ast.walk(ast.parse(path.read_text())))

    def is_own(node):
        return isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")

    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and is_own(node)}
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            used |= {*(node.module or "").split("."), *(alias.name for alias in node.names)}
    return {name for name in used - own if is_private(name)}


def test_only_compat_uses_the_underscore_names_of_another_module():
    found = {path.name: underscore_names_of_others(path) for path in SOURCES if path.parent.name != "compat"}

    assert {name: names for name, names in found.items() if names} == {}


def test_the_core_has_no_context_variable_beside_the_runs():
    core = [
        path
        for path in SOURCES
        if path.parent.parent.name == "agent_runtime" and path.parent.name not in ("display", "notices")
    ]

    assert core and [path.name for path in core if "ContextVar(" in path.read_text()] == []
