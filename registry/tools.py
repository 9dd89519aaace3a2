"""The registry: tools by name."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar, overload

from langchain_core.tools import StructuredTool

from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.calling.structured import RegistryTool, as_structured_tool
from agent_runtime.registry.definition import descriptions, entries, roles, templates
from agent_runtime.registry.definition.definition import Definition, Origin
from agent_runtime.registry.definition.holders import HoldsDefinitions, usable_by
from agent_runtime.registry.errors import DefinitionError, ToolError, suggestion
from agent_runtime.registry.loading.tool_files import Loader
from agent_runtime.registry.notebook import form, kernel, showing
from agent_runtime.registry.parsing import origin_of, parse
from agent_runtime.registry.toolkit import Toolkit

F = TypeVar("F", bound=Callable[..., Any])


class UnknownTool(ToolError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put quotes round it.


@dataclass(frozen=True)
class _Registered:
    definition: Definition
    cell_run: object = field(default_factory=kernel.cell_run)

    @cached_property
    def tool(self) -> RegistryTool:
        """Made when first asked for: building a pydantic model takes a millisecond."""
        return as_structured_tool(self.definition)


class ToolRegistry(Mapping[str, dict[str, Any]], HoldsDefinitions):
    """A mapping of name to tool dict. Each tool is checked as it is added.

    `tools` is a dict of tools by name, or a list of dicts, annotated functions, LangChain tools and toolkits, or
    a path to `load`. `resources` maps the names used in a `conf` to URLs, paths or objects.
    """

    def __init__(self, tools: Any = (), *, resources: Mapping[str, Any] | None = None) -> None:
        self._resources = dict(resources or {})
        self._tools: dict[str, _Registered] = {}
        self._by_wire_name: dict[str, Definition] = {}
        self._loaded: dict[Path, set[Path]] = {}  # The files that each loaded path led to.
        if isinstance(tools, str | os.PathLike):
            self.load(tools)
        else:
            self.register(tools)

    def register(self, definition: Any) -> None:
        """Add a tool, or several. If any is wrong, none is added.

        In a notebook, a tool replaces the one of its name from an earlier run of a cell.
        """
        new: dict[str, Definition] = {}
        for origin in _origins(definition, Origin({}, self._resources, Path.cwd())):
            checked = parse(origin)
            holder = None
            if not self._is_redefined(checked.name):
                holder = self._by_wire_name.get(checked.wire_name)
            _check_free(checked, new.get(checked.wire_name) or holder)
            new[checked.wire_name] = checked
        self._drop_redefined(list(new.values()))
        self._add(new.values())

    def load(self, path: str | os.PathLike[str]) -> None:
        """Add the tools of a YAML, JSON, TOML or Python file, or of a folder of them. Python files are run.

        Loading a path again replaces what it gave before. If any file is broken, all are reported and nothing changes.
        """
        root = Path(path).expanduser().resolve()
        loader = Loader(self._resources, _origins)
        loader.load(root)
        files = loader.read | self._loaded.get(root, set())
        stale = {name: known.definition for name, known in self._tools.items() if known.definition.origin.file in files}
        for new in loader.definitions.values():
            holder = self._by_wire_name.get(new.wire_name)
            if holder is None or holder.name in stale:
                continue
            try:
                _check_free(new, holder)
            except DefinitionError as error:
                loader.report(new.origin.file or root, new.name, error)
        if loader.errors:
            raise DefinitionError("\n".join(loader.errors), key="tools")
        for old in stale.values():
            del self._tools[old.name], self._by_wire_name[old.wire_name]
        self._add(loader.definitions.values())
        self._loaded[root] = loader.read

    @overload
    def tool(self, function: F, /, **keys: Any) -> F: ...

    @overload
    def tool(self, /, **keys: Any) -> Callable[[F], F]: ...

    def tool(self, function: F | None = None, /, **keys: Any) -> F | Callable[[F], F]:
        """Register a function, as `@tools.tool` or with a tool's keys, as `@tools.tool(approval=True)`."""

        def register(function: F) -> F:
            self.register([{**keys, "handler": function}])
            return function

        if function is None:
            return register
        return register(function)

    def validate(self, name: str, args: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The arguments as the handler gets them. Raises `InvalidArguments`, which lists every fault."""
        definition = self._find(name).definition
        if args is None:
            args = {}
        return definition.for_handler(definition.accept(args))

    def call(self, name: str, args: Mapping[str, Any] | None = None) -> Any:
        """Validate and run, with no model. Raises `ToolError`. Inside a run, the call is journalled."""
        if args is None:
            args = {}
        return Invocation(self._find(name).definition, args).execute()

    def as_tools(self, *, role: str | int = "operator") -> list[StructuredTool]:
        """The enabled tools that this role may use."""
        return [self._tools[definition.name].tool for definition in usable_by(roles.role_name(role), self)]

    def describe(self, name: str) -> dict[str, Any]:
        """A tool's policies as plain data, with defaults filled in, and under `shown`, what a model is sent of it."""
        return descriptions.describe(self._find(name).definition)

    def form(self, name: str) -> Any:
        """A form in which to validate and run a tool, for a notebook. It needs the `notebooks` extra."""
        return form.form(self.describe(name), partial(self.validate, name), partial(self.call, name))

    def close(self) -> None:
        """End the tools' MCP servers and other connections now, rather than at exit. A later call opens them again."""
        for definition in self._definitions():
            if definition.close:
                definition.close()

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

    def _repr_html_(self) -> str:
        return showing.tools_html("Registry", descriptions.first_of(self._definitions()), len(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(showing.tools_text("Registry", descriptions.first_of(self._definitions()), len(self)))

    def _is_redefined(self, name: str) -> bool:
        now = kernel.cell_run()
        return now is not None and name in self._tools and self._tools[name].cell_run is not now

    def _drop_redefined(self, new: list[Definition]) -> None:
        """A toolkit is redefined whole, so that a tool which it now leaves out is gone."""
        redefined = [one for one in new if one.name in self._tools]
        if not redefined:
            return
        names = {one.name for one in redefined}
        kits = {_kit(one) for one in redefined if _kit(one) == _kit(self._tools[one.name].definition)}
        kits.discard(None)
        for old in self._definitions():
            if old.name in names or (_kit(old) in kits and self._is_redefined(old.name)):
                if old.name not in names:
                    del self._tools[old.name], self._by_wire_name[old.wire_name]
                if old.close:
                    old.close()

    def _definitions(self) -> list[Definition]:
        return [known.definition for known in self._tools.values()]

    def _add(self, definitions: Iterable[Definition]) -> None:
        for definition in definitions:
            self._tools[definition.name] = _Registered(definition)
            self._by_wire_name[definition.wire_name] = definition

    def _find(self, name: str) -> _Registered:
        if name not in self._tools:
            raise UnknownTool(f"There is no tool {name!r}. {suggestion(name, self._tools)}")
        return self._tools[name]


def _origins(tools: Any, where: Origin) -> Iterator[Origin]:
    """Each tool in anything that a registry takes. `where` gives all of an origin but its dict."""
    if isinstance(tools, ToolRegistry):
        for definition in tools._definitions():
            yield replace(definition.origin, resources={**where.resources, **definition.origin.resources})
    elif isinstance(tools, Toolkit):
        yield from _origins(list(tools.values()), replace(where, toolkit=(tools.name, tools.guidelines)))
    elif entries.is_toolkit(tools):
        from agent_runtime.registry.toolkits.declared import toolkit_of  # It loads every toolkit's libraries.

        yield from _origins(toolkit_of(tools, where.resources, where.folder), where)
    else:
        if not isinstance(tools, list | tuple):
            tools = entries.dicts_in(tools)
        for tool in tools:
            if isinstance(tool, ToolRegistry | Toolkit) or entries.is_toolkit(tool):
                yield from _origins(tool, where)
            else:
                yield origin_of(entries.as_dict(tool), where)


def _kit(definition: Definition) -> str | None:
    if not definition.origin.toolkit:
        return None
    name, _ = definition.origin.toolkit
    return name


def _check_free(new: Definition, holder: Definition | None) -> None:
    if holder is not None:
        raise DefinitionError(f"Tool {new.name!r}: there is already a tool named {holder.name!r}. Rename one.")


def with_approval(tools: ToolRegistry, wire_names: Collection[str]) -> ToolRegistry:
    other = ToolRegistry()
    for definition in tools._definitions():
        if definition.wire_name in wire_names:
            definition = replace(definition, approval=True)
        other._add([definition])
    return other


def unset_environment(tools: ToolRegistry) -> dict[str, list[str]]:
    """Each variable that is not set, with the enabled tools whose settings read it."""
    unset: dict[str, list[str]] = {}
    for one in usable_by("admin", tools):
        settings = [one.origin.tool.get("conf"), one.origin.tool.get("fixed")]
        for name in templates.environment_names(settings) - {*os.environ, *one.schema.json.get("properties", ())}:
            unset.setdefault(name, []).append(one.name)
    return unset


def create_langgraph_tool(definition: Any, *, resources: Mapping[str, Any] | None = None) -> StructuredTool:
    """One tool dict as a `StructuredTool`, with a generated pydantic `args_schema`."""
    (registered,) = ToolRegistry([definition], resources=resources)._tools.values()
    return registered.tool
