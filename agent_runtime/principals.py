"""Who acts: a `Principal`, or only a name."""

from dataclasses import dataclass
from typing import TypeAlias

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import records
from agent_runtime.checkpointers.runs.actors import NOBODY
from agent_runtime.checkpointers.runs.actors import Actor as Actor
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.errors import NotAllowed
from agent_runtime.registry.definition.roles import ROLES, allows, role_name

MAX_LENGTH = 256


@dataclass(frozen=True, slots=True)
class Principal:
    """Someone whose name your program, a token or an issuer has checked.

    With a `tenant`, the runs that they start belong to it, and no other run is there for them.
    """

    name: str
    role: str = "operator"
    tenant: str | None = None

    def __post_init__(self) -> None:
        checked_text(self.name, "A principal's name")
        if self.tenant is not None:
            checked_text(self.tenant, "A tenant")
        object.__setattr__(self, "role", role_name(self.role))


By: TypeAlias = Principal | Actor | str | None


def actor_of(by: By) -> Actor:
    if by is None:
        return NOBODY
    if isinstance(by, Principal):
        return Actor(by.name, by.role, by.tenant, is_checked=True)
    if isinstance(by, Actor):
        return by
    return Actor(str(by))


def unchecked(name: str | None, *, role: str | None = None, tenant: str | None = None) -> Actor:
    """Someone who has the database itself, and so is taken at their word."""
    return Actor(
        name, None if role is None else role_name(role), None if tenant is None else checked_text(tenant, "A tenant")
    )


def of_token(role: str) -> Actor:
    return Actor(role=role, is_token=True)


def principal_of(actor: Actor) -> Principal | None:
    """None unless the name was checked."""
    if not (actor.is_checked and actor.name and actor.role):
        return None
    return Principal(actor.name, actor.role, actor.tenant)


def roles_of(actor: Actor) -> tuple[str, ...] | None:
    """Those that the actor may give a run. None for one that has no role, and so is held to none."""
    if actor.role is None:
        return None
    return ROLES[: ROLES.index(actor.role) + 1]


def require(actor: Actor, needed: str | None, what: str) -> None:
    if needed and actor.role is not None and not allows(actor.role, needed):
        who = actor.name if actor.name and not actor.is_token else "this token"
        raise NotAllowed(f"{what} needs the role {needed}, and {who} has {actor.role}.")


def steered(database: Database, thread_id: str, actor: Actor, what: str) -> RunRecord:
    """The run, if the actor may see it, and has its role."""
    run = records.get_for(database, thread_id, actor, defers_pending=True)
    require(actor, run.role, f"Thread {thread_id!r} may use the tools of a higher role. {what}")
    return run


def checked_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{what} is text, not {type(text).__name__}.")
    if not text.strip() or len(text) > MAX_LENGTH:
        raise ValueError(f"{what} has 1 to {MAX_LENGTH} characters, not all of them spaces.")
    return text
