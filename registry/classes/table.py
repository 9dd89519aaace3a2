"""The tool classes by name."""

from agent_runtime.registry.classes.base import ToolClass
from agent_runtime.registry.classes.prompt import PromptTool
from agent_runtime.registry.errors import DefinitionError, suggestion

CLASSES: dict[str, ToolClass] = {"PromptTool": PromptTool}


def tool_class(name: object) -> ToolClass:
    if not isinstance(name, str) or name not in CLASSES:
        raise DefinitionError(f"{name!r} is not a tool class. {suggestion(name, CLASSES)}")
    return CLASSES[name]
