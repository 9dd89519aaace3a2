"""Who did something, as it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import events, turns
from agent_runtime.checkpointers.runs.states import RunStatus


@dataclass(frozen=True, slots=True)
class Actor:
    name: str | None = None  # None for a program that names nobody, and for a token that has no name.
    role: str | None = None
    tenant: str | None = None
    is_checked: bool = False
    is_token: bool = False  # It came with a token that stands for a role, so its name is only its own word.
    claimed: str | None = None  # Another name that it gave, beside the one that was checked.
    app_file: str | None = field(default=None, compare=False)  # How the command line named the app, if it was used.

    @property
    def shown(self) -> str | None:
        if not self.is_token:
            return self.name
        return f"{self.name} ({self.role})" if self.name else self.role

    @property
    def is_anybody(self) -> bool:
        return bool(self.name or self.is_token)

    def may_be(self, other: "Actor") -> bool:
        """Whether the two may be one person. All who hold a role's token count as one."""
        if self.is_token and other.is_token and self.role == other.role:
            return True
        return bool(self.name and other.name and self.name.strip().casefold() == other.name.strip().casefold())

    def may_see(self, tenant: str | None) -> bool:
        return self.tenant is None or self.tenant == tenant

    def as_data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__ if getattr(self, name)}


NOBODY = Actor()


def pack(actors: Sequence[Actor]) -> bytes | None:
    if not any(actor.as_data() for actor in actors):
        return None
    return dump([actor.as_data() for actor in actors])


def unpack(packed: bytes | None) -> list[Actor]:
    """Whoever sent a turn's input comes first, and then any others who had a hand in it."""
    if packed is None:
        return [NOBODY]
    return [Actor(**data) for data in load(packed)]


def askers(database: Database, thread: int, turn: int) -> list[Actor]:
    """Who has asked for what a turn does. A turn that was not completed hands its wishes on to the next."""
    completed = select(func.coalesce(func.max(events.c.turn), 0)).where(
        events.c.thread == thread, events.c.call.is_(None), events.c.status == RunStatus.COMPLETED, events.c.turn < turn
    )
    query = select(turns.c.actors).where(turns.c.thread == thread, turns.c.turn > completed.scalar_subquery())
    found = [actor for row in database.rows(turns, query) for actor in unpack(row.actors)]
    return [actor for actor in dict.fromkeys(found) if actor.is_anybody]


def join_turn(connection: Connection, thread: int, turn: int, actor: Actor) -> None:
    this = (turns.c.thread == thread) & (turns.c.turn == turn)
    so_far = unpack(connection.scalar(select(turns.c.actors).where(this)))
    if actor.is_anybody and actor not in so_far:
        connection.execute(turns.update().where(this).values(actors=pack([*so_far, actor])))
