"""A thread's newest state, read without its graph."""

from collections.abc import Sequence
from typing import Any

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.graph import checkpoints, deltas
from agent_runtime.checkpointers.graph.checkpoints import Header
from agent_runtime.checkpointers.runs import kept_values
from agent_runtime.checkpointers.runs.records import RunRecord

_NOT_STATE = ("branch:", "join:", "__")


def whole(database: Database, record: RunRecord) -> Any:
    values = channels(database, record, None)
    if "__root__" in values:  # The state is no dict.
        return values["__root__"]
    return {name: value for name, value in values.items() if not name.startswith(_NOT_STATE)}


def channels(database: Database, record: RunRecord, only: Sequence[str] | None) -> dict[str, Any]:
    if not record.head:
        return {}
    header = checkpoints.header(database, record.thread_id, "", record.head)
    if header is None:
        return {}
    saved = checkpoints.read(database, header, Unpacker(lenient=True), only)
    if saved is None:
        return {}
    values = {name: _without_wrapper(value) for name, value in saved.values.items()}
    written = header.fields["channel_versions"]
    counted = header.metadata.get("counters_since_delta_snapshot") or ()
    missing = [name for name in counted if name in written and name not in values and (not only or name in only)]
    if missing:
        values |= _of_delta_channels(database, header, missing)
    return values


def _of_delta_channels(database: Database, header: Header, names: list[str]) -> dict[str, Any]:
    """Only its own reducer can rebuild one. A run keeps their values when it rests, and messages have a usual one."""
    kept = kept_values.at(database, header.thread, header.id)
    values = {name: kept[name] for name in names if name in kept}
    if "messages" in names and "messages" not in values:
        history = deltas.history(database, header.thread_id, "", header.id, ["messages"])["messages"]
        values |= _messages_of(history)
    return values


def _messages_of(history: dict[str, Any]) -> dict[str, Any]:
    from langgraph.channels import BinaryOperatorAggregate
    from langgraph.graph.message import add_messages

    reducer: Any = add_messages
    channel = BinaryOperatorAggregate(list, reducer).from_checkpoint(_without_wrapper(history.get("seed") or []))
    try:
        for _, _, written in history["writes"]:
            channel.update([written])
    except Exception:  # A graph's "messages" may be anything.
        return {}
    return {"messages": channel.get()}


def _without_wrapper(value: Any) -> Any:
    if type(value).__name__ == "_DeltaSnapshot":
        return value.value
    return value
