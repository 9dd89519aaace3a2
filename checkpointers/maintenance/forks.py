"""A new thread that starts from a checkpoint of another."""

import json
import time
import uuid
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.graph import threads
from agent_runtime.checkpointers.maintenance import bundles
from agent_runtime.checkpointers.maintenance.bundles import Bundle, Row
from agent_runtime.checkpointers.maintenance.lineage import Lineage, Node
from agent_runtime.checkpointers.runs import actors, audit, calls, records
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.states import HAS_RESULT, NOT_CALLS, CallState, RunStatus
from agent_runtime.checkpointers.runs.token_counts import NOTHING_COUNTED

_BEGUN = HAS_RESULT | {CallState.IN_DOUBT, CallState.UNKNOWN}  # Here, or in a thread that this one was forked from.
_GUARDED = (CallState.UNKNOWN, CallState.UNHEARD, CallState.UNCONFIRMED)
_KEPT = ("variant", "fingerprint", "args", "asked_args", "tool_call_id", "task")  # Of a call that the fork takes anew.


def fork(
    database: Database, source: str, at: str | int | None, thread_id: str, results: Mapping[str, Any], actor: Actor
) -> None:
    """The step that follows the checkpoint is not copied, so the fork takes it anew.

    `at` is a checkpoint's id or step. `results` gives some calls of that step other results, by call id.
    """
    bundle = _read(database, source)
    tenant = bundle.run["tenant"] if bundle and bundle.run else None
    if bundle is None or not actor.may_see(tenant):
        raise records.unknown(database, source)
    with database.about(source):
        lineage = Lineage(bundle.rows[tables.checkpoints])
        start = _start(bundle, lineage, source, at, results)
        _carry_run(bundle, lineage, start, source, thread_id, results)
        # With no journal, only its pending writes tell which tasks of the newest step have finished.
        as_it_stands = bundle.run is None and start is _checkpoint(lineage, source, None)
        _keep_history(bundle, lineage, start, with_next_step=as_it_stands)
        bundle.drop_spare_pieces()
        for turn in bundle.rows[tables.turns][-1:]:  # Whoever forks a turn asks for its calls too.
            turn["actors"] = actors.pack([*actors.unpack(turn["actors"]), actor])
    details = {"source": source, "step": start.metadata.get("step"), "results": dict(results)}
    _create(
        database,
        thread_id,
        bundle,
        lambda connection: audit.note(connection, "fork", actor, thread_id, tenant, **details),
    )


def copy(database: Database, source: str, thread_id: str) -> None:
    """LangGraph's `copy_thread`: every checkpoint and write, and nothing of a run."""
    bundle = _read(database, source)
    if bundle is None:
        return
    with database.about(source):
        _drop_run(bundle)
        bundle.drop_spare_pieces()
    _create(database, thread_id, bundle, lambda connection: None)


def _read(database: Database, thread_id: str) -> Bundle | None:
    def work(connection: Connection) -> Bundle | None:
        key = threads.find(connection, thread_id)
        if key is None:
            return None
        return bundles.read(connection, database, key)

    with database.about(thread_id):
        if not database.exists():
            return None
        return database.read(work)


def _create(database: Database, thread_id: str, bundle: Bundle, note: Callable[[Connection], None]) -> None:
    for row in bundle.rows[tables.thread_details]:
        row |= {"is_temporary": False, "keep_seconds": None, "created_at": time.time(), "updated_at": time.time()}
    mark = uuid.uuid4().hex  # Tells our own commit, if its acknowledgement is lost, from someone else's thread.

    def work(connection: Connection) -> None:
        key = bundles.create(connection, database, thread_id, bundle, mark)
        if key is not None:
            note(connection)
        elif bundles.origin(connection, thread_id) != mark:
            raise ValueError(f"There is already a thread {thread_id!r}. Choose another id, or delete that one.")

    database.write(work)


def _start(bundle: Bundle, lineage: Lineage, thread_id: str, at: str | int | None, results: Mapping[str, Any]) -> Node:
    steps = {row["id"]: row["step"] for row in bundle.rows[tables.calls] if row["status"] not in NOT_CALLS}
    for call_id in results.keys() - steps.keys():
        raise ValueError(f"Thread {thread_id!r} has no call {call_id!r}. Take an id from its calls.")
    wanted = {steps[call_id] for call_id in results}
    if at is None:
        at = min(wanted, default=None)
    start = _checkpoint(lineage, thread_id, at)
    step = start.metadata.get("step")
    others = wanted - {step}
    if others:
        raise ValueError(
            "A fork can give other results only to calls of the step that it starts at. "
            f"It starts at step {step}, and a call is of step {max(others)}."
        )
    return start


def _checkpoint(lineage: Lineage, thread_id: str, at: str | int | None) -> Node:
    roots = [node for node in lineage.nodes if not node.place[0]]
    if not roots:
        raise ValueError(f"Thread {thread_id!r} has no checkpoint of a graph yet, so there is nothing to fork.")
    if at is None:
        return roots[-1]
    found = [node for node in roots if at in (node.place[1], node.metadata.get("step"))]
    if found:
        return found[-1]
    raise ValueError(
        f"Thread {thread_id!r} has no checkpoint {at!r}. Give the id of one, or a step from "
        f"{roots[0].metadata.get('step')} to {roots[-1].metadata.get('step')}."
    )


def _keep_history(bundle: Bundle, lineage: Lineage, start: Node, *, with_next_step: bool) -> None:
    """Leave only the checkpoints and writes that led to `start`, and if asked, what the step after it has saved."""
    kept = lineage.leading_to(start)
    if with_next_step:
        kept |= {node for node in lineage.nodes if node.root == start.place[1]}
    bundle.rows[tables.checkpoints] = [node.row for node in lineage.nodes if node in kept]
    past = {node.place for node in kept if node is not start or with_next_step}
    writes = bundle.rows[tables.writes]
    bundle.rows[tables.writes] = [row for row in writes if (row["ns"], row["checkpoint_id"]) in past]


def _drop_run(bundle: Bundle) -> None:
    for table in tables.of_runs:
        bundle.rows[table] = []
    for row in bundle.rows[tables.checkpoints]:
        row["turn"] = None


def _carry_run(
    bundle: Bundle, lineage: Lineage, start: Node, source: str, thread_id: str, results: Mapping[str, Any]
) -> None:
    run = bundle.run
    turn = start.row["turn"]
    step = start.metadata.get("step", -1)
    if run is None or not turn:
        _drop_run(bundle)
        return
    is_newest = start is _checkpoint(lineage, source, None)
    if run["status"] != RunStatus.COMPLETED or not is_newest:
        run |= {
            "status": RunStatus.STOPPED,
            "reason": dump(f"Forked from thread {source!r} at step {step}."),
            "result": None,
        }
    _reset_run(run, turn)
    journal = bundle.rows[tables.calls]
    started = [row for row in journal if row["step"] == step and (_has_begun(row) or row["id"] in results)]
    if run["replay_of"]:  # A replay's calls had no effect, so a fork of it has none to doubt. It is a replay too.
        started = [row for row in started if row["id"] in results]
    reopened = _reopened(bundle, started, source, thread_id, results)
    earlier = [row for row in journal if row["step"] < step]
    if not is_newest:
        _guard_again(bundle, earlier)
    bundle.rows[tables.calls] = [*earlier, *reopened]
    bundle.rows[tables.turns] = [row for row in bundle.rows[tables.turns] if row["turn"] <= turn]
    for table in (tables.gates, tables.signals, tables.enqueued, tables.notices, tables.submissions):
        bundle.rows[table] = []
    bundle.rows[tables.events] = _events_before(bundle, turn, datetime.fromisoformat(start.saved_at).timestamp())


def _reset_run(run: Row, turn: int) -> None:
    """Make it a new run that stands at this turn, with no owner and nothing counted."""
    run |= {"turn": turn, "applied_turn": turn, "parent_id": None, "token": "", "owner": "", "trace": None}
    run["wake_at"] = None
    run |= dict.fromkeys(("cancelled", "submitted"), False)
    run |= {"crashes": 0, "earlier_tokens": 0, "earlier_cost": 0, **NOTHING_COUNTED}
    run |= dict.fromkeys(("created_at", "updated_at"), time.time())


def _has_begun(call: Row) -> bool:
    return bool(call["attempts"]) or call["status"] in _BEGUN


def _events_before(bundle: Bundle, turn: int, saved_at: float) -> list[Row]:
    kept_calls = {row["id"] for row in bundle.rows[tables.calls]}

    def is_kept(event: Row) -> bool:
        if event["call"]:
            return event["call"] in kept_calls
        return bool(event["turn"] <= turn and event["at"] <= saved_at)

    before = [event for event in bundle.rows[tables.events] if is_kept(event)]
    forked = {"thread": 0, "turn": turn, "status": "forked", "at": saved_at, "call": None, "attempt": None}
    forked["reason"] = None
    return [row | {"number": number} for number, row in enumerate([*before, forked], 1)]


def _guard_again(bundle: Bundle, earlier: list[Row]) -> None:
    """A person may since have allowed the source to repeat a call whose outcome is unknown. That was not for us."""
    doubtful = [row for row in earlier if row["status"] in _GUARDED]
    if not doubtful:
        return
    unpacker = Unpacker(lenient=True)
    unpacker.supply(bundle.rows[tables.pieces])
    for row in doubtful:
        row["request"] = dump(unpacker.unpack(row["request"]) | {"guarded": True})


def _reopened(bundle: Bundle, started: list[Row], source: str, thread_id: str, results: Mapping[str, Any]) -> list[Row]:
    """They get keys of their own, which no receiver knows. So whatever a tool's policy is, a person decides.

    When results are given, the step is to differ in those alone, and its other finished calls keep theirs.
    """
    if not started:
        return []
    unpacker = Unpacker(lenient=True)
    unpacker.supply(bundle.rows[tables.pieces])
    ids = {row["id"]: calls.digest(thread_id, row["id"]).hex() for row in started}
    inner_scopes = {calls.scope_key(old): calls.scope_key(new) for old, new in ids.items()}
    rows = []
    for old in started:
        request = unpacker.unpack(old["request"])
        request = {name: request[name] for name in _KEPT if name in request}
        result = unpacker.unpack(old["result"]) if old["result"] else None
        note = f"Thread {source!r}, which this one was forked from, had started this call."
        if old["status"] in HAS_RESULT:
            note += f" There it gave: {_preview(result)}"
        row = old | {"id": ids[old["id"]], "scope": inner_scopes.get(old["scope"], old["scope"])}
        row |= dict.fromkeys(("started_at", "finished_at", "result", "progress"))
        if old["status"] == CallState.NESTED_RUN:
            request |= {"diverged": True, "guarded": True, "note": note}
        elif old["id"] in results or (results and old["status"] in HAS_RESULT):
            request |= {"forked": True, "guarded": True}
            row |= {"status": CallState.UNHEARD, "attempts": 0, "result": dump(results.get(old["id"], result))}
        else:
            request |= {"forked": True, "guarded": True, "note": note}
            row |= {"status": CallState.IN_DOUBT, "attempts": 0}
        rows.append(row | {"request": dump(request)})
    return rows


def _preview(result: object) -> str:
    try:
        return json.dumps(result, ensure_ascii=False, default=str)[:300]
    except (TypeError, ValueError):
        return repr(result)[:300]
