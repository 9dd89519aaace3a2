"""What a tool class is given, and what it must provide."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from agent_runtime.registry.errors import DefinitionError, suggestion


@dataclass(frozen=True, slots=True)
class Setup:
    conf: Mapping[str, Any]
    parameters: Mapping[str, Any]  # Each argument's schema, by name.
    resources: Mapping[str, Any]

    def check_keys(self, *known: str, required: Iterable[str] = ()) -> None:
        for key in self.conf:
            if key not in known:
                raise DefinitionError(f"unknown setting {key!r}. {suggestion(key, known)}")
        for key in required:
            if not isinstance(self.conf.get(key), str) or not self.conf[key].strip():
                raise DefinitionError(f"the setting {key!r} is missing, or is not text.")

    def check_placeholders(self, setting: str, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.parameters:
                raise DefinitionError(
                    f"{setting!r} has a placeholder for {name!r}, which is not a parameter. "
                    f"{suggestion(name, self.parameters)}"
                )


class Implementation(Protocol):
    @property
    def read_only(self) -> bool:
        """Whether running a call twice does no harm, which makes the default `on_crash` "retry"."""

    def run(self, args: dict[str, Any]) -> Any:
        """Serve one call. It may be `async`."""


ToolClass = Callable[[Setup], Implementation]
