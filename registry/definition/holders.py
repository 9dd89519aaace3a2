"""How the rest of the project reads a registry's definitions, which are no part of its public face."""

from abc import ABC, abstractmethod

from agent_runtime.registry.definition import roles
from agent_runtime.registry.definition.definition import Definition


class HoldsDefinitions(ABC):
    @abstractmethod
    def _definitions(self) -> list[Definition]: ...


def definitions_of(tools: HoldsDefinitions) -> list[Definition]:
    return tools._definitions()


def usable_by(role: str, tools: HoldsDefinitions) -> list[Definition]:
    return [one for one in definitions_of(tools) if one.enabled and roles.allows(role, one.role)]
