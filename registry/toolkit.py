"""Tools that belong together, with guidelines for the model."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from agent_runtime.registry.definition import descriptions, entries
from agent_runtime.registry.definition.definition import Definition, Origin
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.notebook import showing
from agent_runtime.registry.parsing import origin_of, parse


class Toolkit(Mapping[str, dict[str, Any]]):
    """A named group of tools. Its guidelines, and the names of its remaining tools, enter an agent's system prompt.

    `only`, `exclude` and `configure` each return a new toolkit. A tool that is filtered out is not registered at all.
    """

    def __init__(self, name: str, tools: Any, *, guidelines: str = "") -> None:
        if not isinstance(name, str) or not name or not isinstance(guidelines, str):
            raise DefinitionError(f"Toolkit {name!r:.60}: its name and its guidelines must be text.")
        self.name = name
        self.guidelines = guidelines
        self._all: dict[str, dict[str, Any]] = {}
        self._dropped: frozenset[str] = frozenset()
        self._made_from: tuple[Toolkit, ...] = ()
        for tool in entries.dicts_in(tools):
            if self._all.setdefault(entries.name_of(tool), tool) is not tool:
                raise DefinitionError(f"Toolkit {name!r} has two tools named {tool['name']!r}. Rename one.")

    def only(self, *names: str) -> Self:
        """Keep just these tools. One that is excluded, before or after, stays out."""
        return self.exclude(*self._all.keys() - self._known(names))

    def exclude(self, *names: str) -> Self:
        """Leave these tools out."""
        changed = self._derived()
        changed._dropped = self._dropped | self._known(names)
        return changed

    def configure(self, name: str, /, **keys: Any) -> Self:
        """Set keys of one tool, such as `max_calls=2`. `conf` and `fixed` are added to, and the rest replaced."""
        self._known([name])
        if "name" in keys:
            raise DefinitionError(f"Toolkit {self.name!r}: configure cannot rename {name!r}.")
        tool = self._all[name]
        merged = {
            key: {**tool[key], **keys[key]}
            for key in ("conf", "fixed")
            if isinstance(tool.get(key), Mapping) and isinstance(keys.get(key), Mapping)
        }
        changed = self._derived()
        changed._all = self._all | {name: tool | keys | merged}
        return changed

    def __getitem__(self, name: str) -> dict[str, Any]:
        if name in self._dropped:
            raise KeyError(name)
        return dict(self._all[name])

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._all if name not in self._dropped)

    def __len__(self) -> int:
        return len(self._all) - len(self._dropped)

    def __repr__(self) -> str:
        return f"Toolkit({self.name!r}, {list(self)!r})"

    def _repr_html_(self) -> str | None:
        tools = self._described()
        if tools is None:
            return None
        return showing.tools_html(f"Toolkit {self.name}", tools, len(self), self.guidelines)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        tools = self._described()
        if tools is None:
            printer.text(repr(self))
        else:
            printer.text(showing.tools_text(f"Toolkit {self.name}", tools, len(self)))

    def _described(self) -> list[dict[str, Any]] | None:
        """None if its tools cannot be made yet, as when they name the resources of a registry."""
        try:
            return descriptions.first_of(definitions_in(self))
        except DefinitionError:
            return None

    def _derived(self) -> Self:
        derived = copy.copy(self)
        derived._made_from = (*self._made_from, self)
        return derived

    def _known(self, names: Iterable[str]) -> set[str]:
        for name in names:
            if not isinstance(name, str) or name not in self._all:
                raise DefinitionError(f"Toolkit {self.name!r} has no tool {name!r}. {suggestion(name, self._all)}")
        return set(names)


def definitions_in(toolkit: Toolkit) -> list[Definition]:
    """Its tools, checked by themselves, outside any registry."""
    where = Origin({}, {}, Path.cwd(), toolkit=(toolkit.name, toolkit.guidelines))
    return [parse(origin_of(tool, where)) for tool in toolkit.values()]


def sources_of(toolkit: Toolkit) -> tuple[Toolkit, ...]:
    """Those that it was made from by `only`, `exclude` or `configure`."""
    return toolkit._made_from


def unfiltered(toolkit: Toolkit) -> Mapping[str, dict[str, Any]]:
    return toolkit._all


def guidelines_for(definitions: Iterable[Definition]) -> str:
    """The part of a system prompt that describes the toolkits of these tools."""
    groups: dict[tuple[str, str], list[str]] = {}
    for definition in definitions:
        toolkit = definition.origin.toolkit
        if toolkit:
            groups.setdefault(toolkit, []).append(definition.wire_name)
    sections = []
    for (name, guidelines), tools in groups.items():
        lines = [f"## Toolkit: {name}", guidelines.strip(), f"Tools: {', '.join(tools)}"]
        sections.append("\n".join(filter(None, lines)))
    return "\n\n".join(sections)
