"""The LangGraph face of the store."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextvars import copy_context
from functools import partial
from itertools import islice
from typing import Any, ClassVar, Self, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    DeltaChannelHistory,
    empty_checkpoint,
    get_checkpoint_metadata,
)

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db.database import Database, HasDatabase, Target
from agent_runtime.checkpointers.db.dialect import Dialect
from agent_runtime.checkpointers.db.postgres import Postgres
from agent_runtime.checkpointers.db.scratch import ScratchSqlite
from agent_runtime.checkpointers.db.sqlite import Sqlite
from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.graph import checkpoints, deltas, redaction, unimported
from agent_runtime.checkpointers.graph.checkpoints import Header, Point, Saved, Writes
from agent_runtime.checkpointers.graph.threads import RecentThreads, Thread
from agent_runtime.checkpointers.maintenance import forks, pruning
from agent_runtime.checkpointers.maintenance.lineage import Lineage, Node

T = TypeVar("T")

_TIDYING_SECONDS = 600
_SAVED_STATE = "agent_runtime.save"  # The namespace of save() and load(), apart from any graph's.


class Checkpointer(BaseCheckpointSaver[int], HasDatabase):
    """One object serves `invoke`, `ainvoke`, threads and forked processes. Tables are made on first use."""

    _dialect: ClassVar[type] = Dialect

    def __init__(
        self, target: Target | Database, *, schema: str | None = None, encryption_key: str | bytes | None = None
    ) -> None:
        super().__init__()
        if isinstance(target, Database):
            self._database = target
        else:
            self._database = Database(target, schema=schema, key=encryption_key)
        if not isinstance(self._database.dialect, (self._dialect, ScratchSqlite)):
            raise StorageError(
                f"{type(self).__name__} cannot open {self._database.location}. Use open_checkpointer instead."
            )
        self._threads = RecentThreads(self._database)
        self._next_tidying = 0.0

    def save(self, state: Any, *, thread_id: str = "default") -> None:
        """Commit any state of your own as the newest for this thread."""
        thread = self._thread(str(thread_id))
        last = checkpoints.header(self._database, thread.thread_id, _SAVED_STATE)
        checkpoint = {**empty_checkpoint(), "channel_values": {"state": state}}
        step = 0
        parent_id = None
        if last is not None:
            step = last.metadata["step"] + 1
            parent_id = last.id
        metadata: dict[str, Any] = {"source": "update", "step": step, "parents": {}}
        checkpoints.put(thread, Point(_SAVED_STATE, parent_id, checkpoint, metadata))

    def load(self, *, thread_id: str = "default") -> Any:
        """The state that `save` last committed for this thread, or None."""
        saved = checkpoints.get(self._thread(str(thread_id)), _SAVED_STATE, None)
        return saved.values["state"] if saved else None

    def close(self) -> None:
        """Close the connections. An Engine that you passed in is left open."""
        self._database.close()
        self._threads = RecentThreads(self._database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._database.location!r})"

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread, ns, checkpoint_id = self._address(config)
        saved = checkpoints.get(thread, ns, checkpoint_id)
        if saved is None:
            unimported.refuse(self._database, thread.thread_id)
            return None
        return _as_tuple(saved)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        where = (config or {}).get("configurable", {})
        thread_id = where.get("thread_id")
        if thread_id is not None:
            thread_id = str(thread_id)
        headers = checkpoints.headers(
            self._database,
            thread_id,
            where.get("checkpoint_ns"),
            checkpoint_id=where.get("checkpoint_id"),
            before=(before or {}).get("configurable", {}).get("checkpoint_id"),
        )
        if limit is not None:
            limit = max(limit, 0)
        yield from islice(_read_matching(self._database, headers, filter or {}), limit)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, ns, parent_id = self._address(config)
        self._put(thread, Point(ns, parent_id, checkpoint, _metadata(config, metadata)))
        return _config(thread.thread_id, ns, checkpoint["id"])

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        checkpoints.put_writes(*self._batch(config, writes, task_id, task_path))

    def get_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        thread, ns, checkpoint_id = self._address(config)
        found = deltas.history(self._database, thread.thread_id, ns, checkpoint_id, channels)
        return cast(Mapping[str, DeltaChannelHistory], found)

    def get_next_version(self, current: Any, channel: None) -> Any:
        if isinstance(current, str):  # A checkpoint that was copied by hand from an official saver.
            return f"{int(current.partition('.')[0]) + 1:032}"
        return (current or 0) + 1

    def delete_thread(self, thread_id: str) -> None:
        pruning.delete(self._database, str(thread_id))

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        """Copy every checkpoint and pending write to a new thread. For a run, with its journal, use `Runs.fork`."""
        forks.copy(self._database, str(source_thread_id), str(target_thread_id))

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        """`keep_latest` leaves a thread its newest state, with what a DeltaChannel needs. `delete` leaves nothing."""
        if strategy not in ("keep_latest", "delete"):
            raise ValueError(f"{strategy!r} is not a strategy. Use keep_latest or delete.")
        ids = _ids(thread_ids)
        for thread_id in ids:
            if strategy == "delete":
                pruning.delete(self._database, thread_id)
            else:
                pruning.shorten(self._database, thread_id, lambda lineage: lineage.newest(1))
        if ids:
            is_due = time.monotonic() >= self._next_tidying  # Some programs prune after every turn.
            self._database.give_back_disk(thoroughly=is_due)
            if is_due:
                self._next_tidying = time.monotonic() + _TIDYING_SECONDS

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        """Remove the checkpoints with one of these as their metadata's `run_id`, unless a DeltaChannel needs them."""
        ids = set(_ids(run_ids))
        if not ids:
            return

        def others(lineage: Lineage) -> set[Node]:
            return {node for node in lineage.nodes if str(node.metadata.get("run_id")) not in ids}

        headers = checkpoints.headers(self._database, None, None)
        for thread_id in {header.thread_id for header in headers if str(header.metadata.get("run_id")) in ids}:
            pruning.shorten(self._database, thread_id, others)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await self._off_loop(self.get_tuple, config)

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        found = self.list(config, filter=filter, before=before, limit=limit)
        while (item := await self._off_loop(lambda: next(found, None))) is not None:
            yield item

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await self._off_loop(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await self._off_loop(self.put_writes, config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await self._off_loop(self.delete_thread, thread_id)

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        await asyncio.to_thread(self.copy_thread, source_thread_id, target_thread_id)

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await asyncio.to_thread(self.prune, thread_ids, strategy=strategy)

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        await asyncio.to_thread(self.delete_for_runs, run_ids)

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return await self._off_loop(partial(self.get_delta_channel_history, config=config, channels=channels))

    async def _off_loop(self, function: Callable[..., T], *args: Any) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._database.executor, partial(copy_context().run, function, *args))

    def _put(self, thread: Thread, point: Point) -> None:
        checkpoints.put(thread, point)

    def _batch(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str
    ) -> tuple[Thread, Writes]:
        thread, ns, _ = self._address(config)
        entries = [(WRITES_IDX_MAP.get(channel, at), channel, value) for at, (channel, value) in enumerate(writes)]
        return thread, Writes(ns, config["configurable"]["checkpoint_id"], task_id, task_path, entries)

    def _thread(self, thread_id: str) -> Thread:
        return self._threads.get(thread_id)

    def _address(self, config: RunnableConfig) -> tuple[Thread, str, str | None]:
        where = config.get("configurable", {})
        if where.get("thread_id") is None:
            raise ValueError('A checkpointer needs a thread id. Pass config={"configurable": {"thread_id": "..."}}.')
        return self._thread(str(where["thread_id"])), where.get("checkpoint_ns") or "", where.get("checkpoint_id")


class SqliteCheckpointer(Checkpointer):
    """A saver on a SQLite file, given as a path, a `sqlite:///` URL or an Engine."""

    _dialect = Sqlite

    def __init__(self, target: Target | Database, *, encryption_key: str | bytes | None = None) -> None:
        super().__init__(target, encryption_key=encryption_key)


class PostgresCheckpointer(Checkpointer):
    """A saver on Postgres, given as a `postgresql://` URL or an Engine."""

    _dialect = Postgres


def open_checkpointer(
    target: Target | None = None, *, schema: str | None = None, encryption_key: str | bytes | None = None
) -> Checkpointer:
    """The saver for a path, a sqlite or postgresql URL, or a SQLAlchemy Engine.

    Left out, the target is $AGENT_RUNTIME_DB, or else .agent_runtime/runs.db. `schema` is the Postgres schema for
    the tables. With an `encryption_key`, or $AGENT_RUNTIME_ENCRYPTION_KEY, a new database is an encrypted one.
    """
    return for_database(Database(target, schema=schema, key=encryption_key))


def for_database(database: Database) -> Checkpointer:
    if isinstance(database.dialect, Sqlite):
        return SqliteCheckpointer(database)
    return PostgresCheckpointer(database)


def _metadata(config: RunnableConfig, metadata: CheckpointMetadata) -> dict[str, Any]:
    # The official savers also copy `configurable`, which is where people pass API keys.
    given = redaction.without_secrets(config.get("metadata") or {})
    run_id = config.get("configurable", {}).get("run_id")
    if run_id is not None:
        given.setdefault("run_id", str(run_id))
    return {**get_checkpoint_metadata({"metadata": given}, metadata), **metadata}


def _ids(ids: Sequence[str]) -> list[str]:
    if isinstance(ids, str):
        raise TypeError(f"Give a list of ids, as in [{ids!r}].")
    return [str(one) for one in ids]


def _config(thread_id: str, ns: str, checkpoint_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": ns, "checkpoint_id": checkpoint_id}}


def _read_matching(database: Database, headers: Iterator[Header], wanted: dict[str, Any]) -> Iterator[CheckpointTuple]:
    """The checkpoints whose metadata has the wanted values, but for those that have been pruned meanwhile."""
    for header in headers:
        if all(header.metadata.get(key) == value for key, value in wanted.items()):
            saved = checkpoints.read(database, header, Unpacker())
            if saved is not None:
                yield _as_tuple(saved)


def _as_tuple(saved: Saved) -> CheckpointTuple:
    header = saved.header
    pending: list[tuple[str, str, Any]] = []
    for task, channel, value in saved.writes:
        # LangGraph writes interrupts as a tuple, and every other saver gives them back as a list.
        if channel in WRITES_IDX_MAP and isinstance(value, tuple):
            value = list(value)
        pending.append((task, channel, value))
    parent_config = None
    if header.parent_id:
        parent_config = _config(header.thread_id, header.ns, header.parent_id)
    return CheckpointTuple(
        config=_config(header.thread_id, header.ns, header.id),
        checkpoint=cast(Checkpoint, {**header.fields, "id": header.id, "channel_values": saved.values}),
        metadata=cast(CheckpointMetadata, header.metadata),
        parent_config=parent_config,
        pending_writes=pending,
    )
