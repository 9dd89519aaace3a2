"""Named settings for a graph, which LangGraph's server API calls assistants. Each row holds all versions of one."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import assistants

_ADD = Upsert(assistants)
_ADD_ONE = Upsert(assistants, returning=("id",))


@dataclass(frozen=True, slots=True)
class AssistantRecord:
    id: str
    tenant: str | None
    content: dict[str, Any]


def add(database: Database, record: AssistantRecord) -> bool:
    """False if its tenant has one of that id."""
    row = {"tenant": record.tenant or "", "id": record.id, "content": dump(record.content)}
    return database.write(lambda connection: bool(connection.execute(database.dialect.upsert(_ADD_ONE), row).first()))


def locked(connection: Connection, record: AssistantRecord) -> AssistantRecord:
    """As it is now."""
    row = connection.execute(select(assistants).filter_by(**_key(record)).with_for_update()).first()
    if row is None:
        raise ValueError(f"The assistant {record.id!r} has been deleted.")
    return _as_record(row)


def put(connection: Connection, record: AssistantRecord) -> None:
    connection.execute(assistants.update().filter_by(**_key(record)).values(content=dump(record.content)))


def remove(connection: Connection, record: AssistantRecord) -> None:
    connection.execute(assistants.delete().filter_by(**_key(record)))


def find(database: Database, tenant: str | None, id: str | None = None) -> list[AssistantRecord]:
    """With no tenant, those of every tenant, after those that have none."""
    given = {name: value for name, value in (("tenant", tenant), ("id", id)) if value is not None}
    query = select(assistants).filter_by(**given).order_by(assistants.c.tenant)
    return list(map(_as_record, database.rows(assistants, query)))


def copy_missing(source: Database, target: Database) -> None:
    target.insert_missing(_ADD, [row._asdict() for row in source.rows(assistants, select(assistants))])


def _key(record: AssistantRecord) -> dict[str, str]:
    return {"tenant": record.tenant or "", "id": record.id}


def _as_record(row: Any) -> AssistantRecord:
    return AssistantRecord(row.id, row.tenant or None, load(row.content))
