"""Finding the class that a tool names."""

from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from agent_runtime.registry.classes.base import ToolClass
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files import imports

ENTRY_POINTS = "agent_runtime.tool_classes"

# As text, so that a class's libraries load only when a tool uses it.
CLASSES = {
    "HTTPTool": "agent_runtime.registry.classes.http:HTTPTool",
    "MCPTool": "agent_runtime.registry.classes.mcp:MCPTool",
    "PromptTool": "agent_runtime.registry.classes.prompt:PromptTool",
    "RAGTool": "agent_runtime.registry.classes.rag:RAGTool",
    "SQLTool": "agent_runtime.registry.classes.sql:SQLTool",
}


def tool_class(named: object, resources: Mapping[str, Any], folder: Path) -> type[ToolClass]:
    found = named
    if isinstance(found, str) and ":" not in found:
        found = _by_name(found, resources)
    if isinstance(found, str):
        found = imports.find(found, folder)
    if not (isinstance(found, type) and issubclass(found, ToolClass)) or found.run is ToolClass.run:
        raise DefinitionError(
            f"{named!r:.80} must be a subclass of agent_runtime.registry.ToolClass with a run method."
        )
    return found


def is_built_in(cls: type) -> bool:
    return f"{cls.__module__}:{cls.__name__}" in CLASSES.values()


def _by_name(name: str, resources: Mapping[str, Any]) -> Any:
    if resources.get(name):
        return resources[name]
    for built_in, place in CLASSES.items():
        if built_in.lower() == name.lower():
            return place
    installed = {point.name: point.value for point in metadata.entry_points(group=ENTRY_POINTS)}
    if name not in installed:
        hint = suggestion(name, [*CLASSES, *installed])
        raise DefinitionError(
            f"{name!r} is not a tool class. {hint} A class of your own goes in the registry's resources."
        )
    return installed[name]
