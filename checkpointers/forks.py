"""A new thread that starts from a checkpoint of another."""

import json
import time
import uuid

from sqlalchemy import Connection

from agent_runtime.checkpointers import bundles, calls, records, tables, threads
from agent_runtime.checkpointers.bundles import Bundle, Row
from agent_runtime.checkpointers.database import Database
from agent_runtime.checkpointers.lineage import Lineage, Node
from agent_runtime.checkpointers.packer import dump
from agent_runtime.checkpointers.unpacker import Unpacker


def fork(database: Database, source: str, at: str | None, thread_id: str) -> None:
    """The step that follows the checkpoint is not copied, so the fork takes it anew."""
    bundle = _read(database, source)
    if bundle is None:
        raise records.unknown(database, source)
    with database.about(source):
        lineage = Lineage(bundle.rows[tables.checkpoints])
        start = _checkpoint(lineage, source, at)
        _carry_run(bundle, lineage, start, source, thread_id)
        kept = lineage.leading_to(start)
        bundle.rows[tables.checkpoints] = [node.row for node in lineage.nodes if node in kept]
        past = {node.place for node in kept if node is not start}
        bundle.rows[tables.writes] = [w for w in bundle.rows[tables.writes] if (w["ns"], w["checkpoint_id"]) in past]
        bundle.drop_spare_pieces()
    _create(database, thread_id, bundle)


def copy(database: Database, source: str, thread_id: str) -> None:
    """LangGraph's `copy_thread`: every checkpoint and write, and nothing of a run."""
    if (bundle := _read(database, source)) is not None:
        with database.about(source):
            _drop_run(bundle)
            bundle.drop_spare_pieces()
        _create(database, thread_id, bundle)


def _read(database: Database, thread_id: str) -> Bundle | None:
    def work(connection: Connection) -> Bundle | None:
        key = threads.find(connection, thread_id)
        return None if key is None else bundles.read(connection, key)

    with database.about(thread_id):
        return database.read(work) if database.exists() else None


def _create(database: Database, thread_id: str, bundle: Bundle) -> None:
    mark = uuid.uuid4().hex  # Tells our own commit, if its acknowledgement is lost, from someone else's thread.

    def work(connection: Connection) -> None:
        if bundles.create(connection, database, thread_id, bundle, mark) is None and (
            bundles.origin(connection, thread_id) != mark
        ):
            raise ValueError(f"There is already a thread {thread_id!r}. Choose another id, or delete that one.")

    database.write(work)


def _checkpoint(lineage: Lineage, thread_id: str, at: str | None) -> Node:
    found = [node for node in lineage.nodes if node.place == ("", at) or (at is None and not node.place[0])]
    if found:
        return found[-1]
    if at is None:
        raise ValueError(f"Thread {thread_id!r} has no checkpoint of a graph yet, so there is nothing to fork.")
    raise ValueError(f"Thread {thread_id!r} has no checkpoint {at!r}. Take an id from its list of checkpoints.")


def _drop_run(bundle: Bundle) -> None:
    for table in (tables.runs, tables.turns, tables.calls, tables.gates):
        bundle.rows[table] = []
    for row in bundle.rows[tables.checkpoints]:
        row["turn"] = None


def _carry_run(bundle: Bundle, lineage: Lineage, start: Node, source: str, thread_id: str) -> None:
    run, turn, step = bundle.run, start.row["turn"], start.metadata.get("step", -1)
    if run is None or not turn:
        _drop_run(bundle)
        return
    if run["status"] != "completed" or start is not _checkpoint(lineage, source, None):
        run |= {"status": "stopped", "reason": dump(f"Forked from thread {source!r} at step {step}."), "output": None}
    run |= {"turn": turn, "applied_turn": turn, "parent": None, "token": "", "owner": "", "cancelled": False}
    run |= dict.fromkeys(("crashes", "input_tokens", "output_tokens", "model_calls"), 0)
    run |= dict.fromkeys(("created_at", "updated_at"), time.time())
    journal = bundle.rows[tables.calls]
    started = [row for row in journal if row["step"] == step and (row["attempts"] or row["status"] == "completed")]
    bundle.rows[tables.calls] = [
        *(row for row in journal if row["step"] < step),
        *_in_doubt(bundle, started, source, thread_id),
    ]
    bundle.rows[tables.turns] = [row for row in bundle.rows[tables.turns] if row["turn"] <= turn]
    bundle.rows[tables.gates] = []


def _in_doubt(bundle: Bundle, started: list[Row], source: str, thread_id: str) -> list[Row]:
    """They get keys of their own, which no receiver knows. So whatever a tool's policy is, a person decides."""
    unpacker = Unpacker(lenient=True)
    unpacker.supply(bundle.rows[tables.pieces] if started else ())
    ids = {row["id"]: calls.digest(thread_id, row["id"]).hex() for row in started}
    inner_scopes = {calls.scope_key(old): calls.scope_key(new) for old, new in ids.items()}
    rows = []
    for row in started:
        request = unpacker.unpack(row["request"])
        request = {name: request[name] for name in ("fingerprint", "args", "tool_call_id", "task") if name in request}
        note = f"Thread {source!r}, which this one was forked from, had started this call."
        if row["status"] == "completed":
            note += f" There it gave: {_preview(unpacker.unpack(row['result']) if row['result'] else None)}"
        row = row | {"id": ids[row["id"]], "scope": inner_scopes.get(row["scope"], row["scope"])}
        row |= dict.fromkeys(("started_at", "finished_at", "result", "progress"))
        if row["status"] == "nested":
            rows.append(row | {"request": dump(request | {"diverged": True, "note": note})})
        else:
            request |= {"forked": True, "guarded": True, "note": note}
            rows.append(row | {"request": dump(request), "status": "in_doubt", "attempts": 0})
    return rows


def _preview(result: object) -> str:
    try:
        return json.dumps(result, ensure_ascii=False, default=str)[:300]
    except (TypeError, ValueError):
        return repr(result)[:300]
