"""The tables, and the column types that let any text and any value round-trip."""

import json
import re
import zlib
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from agent_runtime.checkpointers.errors import Unreadable

_UNSTORABLE = re.compile("^\x01|[\x00\ud800-\udfff]")


class AnyText(TypeDecorator[str]):
    """Text that may hold NUL or a lone surrogate, which the drivers refuse. Such text is stored as marked JSON."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return "\x01" + json.dumps(value) if value and _UNSTORABLE.search(value) else value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return str(json.loads(value[1:])) if value and value[0] == "\x01" else value


class Payload(TypeDecorator[bytes]):
    """Bytes from the codec, compressed. The first byte names the method, and zlib's checksum shows damage."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        # Most payloads are small, and setting up a full-sized window would cost more than compressing them.
        packer = zlib.compressobj(6, wbits=12, memLevel=4) if len(value) < 4096 else zlib.compressobj(3)
        return b"z" + packer.compress(value) + packer.flush()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        try:
            return zlib.decompress(value[1:])
        except (zlib.error, TypeError):
            raise Unreadable("A stored record is damaged. Restore the database from a backup.") from None


class Now(FunctionElement[float]):
    """The database's clock in epoch seconds. Leases use it, so that machines need not agree on the time."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "CAST(extract(epoch FROM clock_timestamp()) AS double precision)"


Serial = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers rows only in a column typed INTEGER.

metadata = MetaData()

format_version = Table(
    "agent_runtime_format", metadata, Column("version", Integer, primary_key=True, autoincrement=False)
)

# Other tables point at `key`. A key is never used twice, so nothing remembered of a deleted thread can match.
threads = Table(
    "agent_runtime_threads",
    metadata,
    Column("key", Serial, primary_key=True),
    Column("thread_id", AnyText, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

# Parts of values, stored once a thread under the hash of their content: see pieces.py.
pieces = Table(
    "agent_runtime_pieces",
    metadata,
    Column("thread", BigInteger, primary_key=True),
    Column("digest", LargeBinary, primary_key=True),
    Column("base", LargeBinary),
    Column("data", Payload, nullable=False),
)

# `seq` orders checkpoints. Their ids come from the writer's clock, which may be wrong.
checkpoints = Table(
    "agent_runtime_checkpoints",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("ns", AnyText, nullable=False),
    Column("checkpoint_id", AnyText, nullable=False),
    Column("parent_id", AnyText),
    Column("data", Payload, nullable=False),
    Index("agent_runtime_checkpoints_by_id", "thread", "checkpoint_id", "ns", unique=True),
    Index("agent_runtime_checkpoints_in_order", "thread", "ns", "seq"),
)

# One row for each call of put_writes.
writes = Table(
    "agent_runtime_writes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("ns", AnyText, nullable=False),
    Column("checkpoint_id", AnyText, nullable=False),
    Column("data", Payload, nullable=False),
    Index("agent_runtime_writes_by_checkpoint", "thread", "checkpoint_id"),
)

runs = Table(
    "agent_runtime_runs",
    metadata,
    Column("thread", Serial, primary_key=True, autoincrement=False),
    Column("name", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("parent", AnyText),  # The thread of the run that started it from a handler or a node.
    Column("role", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("applied_turn", Integer, nullable=False),  # The last turn whose input has reached a checkpoint.
    Column("token", Text, nullable=False),
    Column("owner", AnyText, nullable=False),
    Column("lease_seconds", Double, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("crashes", Integer, nullable=False),  # Since the last checkpoint.
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("model_calls", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),  # While running, the lease ends `lease_seconds` after this.
    Column("reason", Payload),
    Column("output", Payload),
    Index("agent_runtime_runs_by_status", "status", "thread"),
)

# Each accepted input. Kept out of `runs`, whose row is rewritten at every commit.
turns = Table(
    "agent_runtime_turns",
    metadata,
    Column("thread", BigInteger, primary_key=True),
    Column("turn", Integer, primary_key=True),
    Column("request_id", AnyText),
    Column("fingerprint", Text, nullable=False),
    Column("input", Payload, nullable=False),
    Column("variables", Payload, nullable=False),
)

# The journal of tool calls.
calls = Table(
    "agent_runtime_calls",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("scope", LargeBinary, nullable=False),
    Column("id", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("tool", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("request", Payload, nullable=False),
    Column("result", Payload),
    Column("progress", Payload),
    Index("agent_runtime_calls_by_id", "thread", "scope", "id", unique=True),
)

# What a run asked of a person, and what the person decided.
gates = Table(
    "agent_runtime_gates",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("id", AnyText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("open", Boolean, nullable=False),  # The run stopped at this gate the last time that it waited.
    Column("request", Payload, nullable=False),
    Column("decision", Payload),
    Column("decided_at", Double),
    Index("agent_runtime_gates_by_id", "id", "thread", unique=True),
    Index("agent_runtime_gates_by_thread", "thread"),
)
