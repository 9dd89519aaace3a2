"""Tools as plain dicts, checked once and wrapped as LangChain `StructuredTool`s."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agent_runtime.registry.errors import DefinitionError, InvalidArguments, OutcomeUnknown, ToolError

if TYPE_CHECKING:
    from agent_runtime.registry import toolkits
    from agent_runtime.registry.classes.base import ToolClass
    from agent_runtime.registry.context import current_call
    from agent_runtime.registry.toolkit import Toolkit
    from agent_runtime.registry.tools import ToolRegistry, create_langgraph_tool

__all__ = [
    "DefinitionError",
    "InvalidArguments",
    "OutcomeUnknown",
    "ToolClass",
    "ToolError",
    "ToolRegistry",
    "Toolkit",
    "create_langgraph_tool",
    "current_call",
    "toolkits",
]

# Imported when first used: they bring in LangChain, which deciding and listing runs have no need of.
_MODULES = {
    "ToolClass": ".classes.base",
    "Toolkit": ".toolkit",
    "ToolRegistry": ".tools",
    "create_langgraph_tool": ".tools",
    "current_call": ".context",
}


def __getattr__(name: str) -> Any:
    if name == "toolkits":
        return import_module(".toolkits", __name__)
    if name in _MODULES:
        return getattr(import_module(_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
