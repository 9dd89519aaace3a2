"""The registry: tools by name."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, overload

from langchain_core.tools import StructuredTool

from agent_runtime.registry import entries, roles
from agent_runtime.registry.definition import Definition, Origin
from agent_runtime.registry.errors import DefinitionError, ToolError, suggestion
from agent_runtime.registry.invocation import Invocation
from agent_runtime.registry.parsing import parse
from agent_runtime.registry.structured import RegistryTool, as_structured_tool

F = TypeVar("F", bound=Callable[..., Any])


class UnknownTool(ToolError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put quotes round it.


@dataclass(frozen=True)
class _Registered:
    definition: Definition

    @cached_property
    def tool(self) -> RegistryTool:
        """Made when first asked for: building a pydantic model takes a millisecond."""
        return as_structured_tool(self.definition)


class ToolRegistry(Mapping[str, dict[str, Any]]):
    """A mapping of name to tool dict. Each tool is checked as it is added.

    `tools` is a dict of tools by name, or a list of dicts, annotated functions and LangChain tools. `resources` maps
    the names used in a `conf` to URLs, paths or objects.
    """

    def __init__(self, tools: Any = (), *, resources: Mapping[str, Any] | None = None) -> None:
        self._resources = dict(resources or {})
        self._tools: dict[str, _Registered] = {}
        self._wire_names: dict[str, str] = {}
        self.register(tools)

    def register(self, definition: Any) -> None:
        """Add a tool, or several. If any is wrong, none is added."""
        tools: dict[str, _Registered] = {}
        shown = ChainMap[str, str]({}, self._wire_names)
        for new in self._checked(definition):
            name, wire_name = new.definition.name, new.definition.wire_name
            if wire_name in shown:
                raise DefinitionError(f"Tool {name!r}: there is already a tool named {shown[wire_name]!r}. Rename one.")
            tools[name], shown[wire_name] = new, name
        self._tools.update(tools)
        self._wire_names.update(shown.maps[0])

    @overload
    def tool(self, function: F, /, **keys: Any) -> F: ...

    @overload
    def tool(self, /, **keys: Any) -> Callable[[F], F]: ...

    def tool(self, function: F | None = None, /, **keys: Any) -> F | Callable[[F], F]:
        """Register a function, as `@tools.tool` or with a tool's keys, as `@tools.tool(approval=True)`."""

        def register(function: F) -> F:
            self.register([{**keys, "handler": function}])
            return function

        return register if function is None else register(function)

    def validate(self, name: str, args: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The arguments as the handler gets them. Raises `InvalidArguments`, which lists every fault."""
        definition = self._find(name).definition
        return definition.for_handler(definition.accept({} if args is None else args))

    def call(self, name: str, args: Mapping[str, Any] | None = None) -> Any:
        """Validate and run, with no model. Raises `ToolError`. Inside a run, the call is journalled."""
        return Invocation(self._find(name).definition, {} if args is None else args).execute()

    def as_tools(self, *, role: str | int = "operator") -> list[StructuredTool]:
        """The enabled tools that this role may use."""
        allowed = roles.role_name(role)
        return [
            known.tool
            for known in self._tools.values()
            if known.definition.enabled and roles.allows(allowed, known.definition.role)
        ]

    def __getitem__(self, name: str) -> dict[str, Any]:
        return dict(self._find(name).definition.origin.tool)

    def __contains__(self, name: object) -> bool:
        return name in self._tools

    def __iter__(self) -> Iterator[str]:
        return iter(self._tools)

    def __len__(self) -> int:
        return len(self._tools)

    def __repr__(self) -> str:
        return f"ToolRegistry({list(self._tools)!r})"

    def _definitions(self) -> list[Definition]:
        return [known.definition for known in self._tools.values()]

    def _checked(self, tools: Any) -> Iterator[_Registered]:
        if isinstance(tools, ToolRegistry):
            yield from tools._tools.values()
        elif isinstance(tools, list | tuple):
            for tool in tools:
                yield from (
                    self._checked(tool) if isinstance(tool, ToolRegistry) else [self._check(entries.as_dict(tool))]
                )
        else:
            yield from map(self._check, entries.dicts_in(tools))

    def _check(self, source: dict[str, Any]) -> _Registered:
        origin = Origin(source, self._resources, Path.cwd())
        if isinstance(ours := source.get("handler"), RegistryTool):  # It keeps its policies, and is journalled once.
            changes = {
                key: value for key, value in source.items() if key != "handler" and (key, value) != ("name", ours.name)
            }
            origin = replace(ours.definition.origin, tool=ours.definition.origin.tool | changes)
        return _Registered(parse(origin))

    def _find(self, name: str) -> _Registered:
        if name not in self._tools:
            raise UnknownTool(f"There is no tool {name!r}. {suggestion(name, self._tools)}")
        return self._tools[name]


def create_langgraph_tool(definition: Any, *, resources: Mapping[str, Any] | None = None) -> StructuredTool:
    """One tool dict as a `StructuredTool`, with a generated pydantic `args_schema`."""
    (registered,) = ToolRegistry([definition], resources=resources)._tools.values()
    return registered.tool
