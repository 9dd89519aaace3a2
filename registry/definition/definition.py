"""A checked tool. Nothing past this point looks at the dict that it came from."""

import copy
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from langchain_core.tools import BaseTool
from pydantic import ValidationError

from agent_runtime.registry.definition import templates
from agent_runtime.registry.definition.controls import Limit, Terms
from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.schema.data import place
from agent_runtime.registry.schema.repair import repair
from agent_runtime.registry.schema.subschemas import Json
from agent_runtime.registry.schema.validation import Schema, as_data
from agent_runtime.registry.schema.wording import within_bounds

OnCrash = Literal["retry", "ask", "report"]

UNUSABLE = "__unusable__"  # In place of arguments that a model mangled: why the call must not run.


@dataclass(frozen=True, slots=True)
class Origin:
    """What a definition was made from, kept so that it can be shown or made again with changes."""

    tool: dict[str, Any]
    resources: Mapping[str, Any]
    folder: Path  # Where a handler's file is looked for.
    file: Path | None = None
    toolkit: tuple[str, str] | None = None  # Its name and guidelines.


@dataclass(frozen=True, repr=False, eq=False)
class Definition:
    origin: Origin
    name: str
    description: str
    schema: Schema  # Without the fixed arguments.
    converters: Mapping[str, Callable[[Any], Any]]
    handler: Callable[[Json], Any] | BaseTool
    is_async: bool  # Calling the handler only makes a coroutine.
    fixed: Mapping[str, Any]
    fixed_converters: Mapping[str, Callable[[Any], Any]]
    enabled: bool
    role: str
    approval: bool | Callable[[Json], Any]
    terms: Terms | None  # Of its approval, if that was given as a dict.
    limits: tuple[Limit, ...]
    read_only: bool
    on_crash: OnCrash
    reconcile: Callable[[Any, Json], Any] | None
    timeout: float | None
    retries: int
    max_calls: int | None
    strict: bool
    close: Callable[[], None] | None

    @cached_property
    def wire_name(self) -> str:
        return wire_name(self.name)

    def accept(self, args: object, *, mend: bool = False) -> Json:
        """Valid arguments with their defaults, still as JSON data. This is what is journalled and approved."""
        data = as_data(self.name, args)
        if UNUSABLE in data:
            raise InvalidArguments(f"{self.name} was not run, because {data[UNUSABLE]}. Send the call again.")
        if mend:
            data = repair(self.schema, data)
        for name in self.fixed:
            if name in data:
                raise InvalidArguments(f"Invalid arguments for {self.name}: {name}: is not yours to set.")
        self.schema.check(self.name, data)
        for name, default in self._defaults.items():
            if name not in data and self.schema.validator.is_valid(data | {name: default}):
                data[name] = copy.deepcopy(default)
        return data

    def for_handler(self, accepted: Json) -> Json:
        """The arguments as the handler gets them, except that placeholders in fixed ones are not yet filled."""
        args = copy.deepcopy(accepted)
        faults = []
        for name in args.keys() & self.converters.keys():
            try:
                args[name] = self.converters[name](args[name])
            except ValidationError as error:
                faults += [
                    f"{place([name, *fault['loc']])}: {fault['msg']}"
                    for fault in error.errors(include_input=False)[:100]
                ]
            except ValueError as error:
                faults.append(f"{name}: {error}")
        if faults:
            raise InvalidArguments(f"Invalid arguments for {self.name}: {'; '.join(within_bounds(sorted(faults)))}.")
        return args | dict(self.fixed)

    def handler_args(self, accepted: Json, variables: Mapping[str, Any]) -> Json:
        fixed = {
            name: self.fixed_converters[name](templates.fill_settings(value, variables))
            for name, value in self.fixed.items()
        }
        return self.for_handler(accepted) | fixed

    @cached_property
    def _defaults(self) -> Json:
        declared = self.schema.json.get("properties", {})
        return {
            name: child["default"] for name, child in declared.items() if isinstance(child, dict) and "default" in child
        }


def wire_name(name: str) -> str:
    """A name that every provider takes. It depends on no other tool, so it is the same after any restart."""
    if re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name):
        return name
    safe = re.sub(r"[^a-zA-Z0-9_-]+", "_", name).strip("_")[:55] or "tool"
    return f"{safe}_{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"
