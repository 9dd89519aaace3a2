"""The four roles. Each may use the tools of those before it."""

from agent_runtime.registry.errors import DefinitionError

ROLES = ("observer", "operator", "developer", "admin")


def role_name(role: object) -> str:
    """The name of a role given by name, in any letter case, or by number."""
    name = str(role).strip().lower()
    if name in ROLES:
        return name
    if name in ("0", "1", "2", "3"):
        return ROLES[int(name)]
    raise DefinitionError(f"{role!r} is not a role. Use one of {', '.join(ROLES)}, or 0 to 3.", key="role")


def allows(role: str, needed: str) -> bool:
    return ROLES.index(role) >= ROLES.index(needed)


def highest(role: str, *others: str | None) -> str:
    return max([role, *filter(None, others)], key=ROLES.index)
