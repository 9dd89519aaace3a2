"""Principals, tenants and the audit trail, from Python and the command line."""

import csv
import io
import json
from datetime import timedelta

import pytest
from langgraph.config import get_store
from langgraph.store.memory import InMemoryStore

from agent_runtime import Principal, Runs, UnknownThread, durable
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.display import exports
from agent_runtime.registry import current_call
from tests.controls.programs import ANN, BOB, BOSS, decide, refunds, shop
from tests.support.cli import Cli
from tests.support.databases import readable
from tests.waits.programs import logging, side_by_side, workflow

ACME, GLOBEX = Principal("ann", "admin", "acme"), Principal("gus", "admin", "globex")


def test_a_handler_sees_who_it_acts_for_on_a_worker_and_in_a_nested_run(db):
    seen = []
    agent = shop(db, [], handler=lambda **args: seen.append((current_call().principal, current_call().tenant)))
    agent.advance(agent.submit(refunds(1), thread_id="t", by=ACME).thread_id)
    agent.run(refunds(2), thread_id="t", by="someone")
    workflow(db, lambda: agent.run(refunds(3)).output).run({}, by=ACME)

    assert seen == [(ACME, "acme"), (None, "acme"), (ACME, "acme")]
    assert agent.runs.fork("t").tenant == agent.replay("t").tenant == "acme"


def test_a_run_never_has_a_higher_role_than_its_principal(db):
    agent, watcher = shop(db, paid := []), Principal("w", role="observer")
    assert (agent.run(refunds(1), by=watcher).role, paid) == ("observer", [])
    assert agent.run(refunds(2), by=BOSS).role == "operator"
    agent.run(refunds(3), thread_id="t", by=BOSS, role="admin")

    for act in (
        lambda: agent.run(refunds(4), by=ANN, role="admin"),
        lambda: agent.run(refunds(4), thread_id="t", by=ANN),
        lambda: agent.schedule("n", "@daily", refunds(4), by=ANN, role="admin"),
        lambda: agent.runs.fork("t", by=ANN),
        lambda: agent.runs.set_role("t", "observer", by=ANN),
        lambda: agent.runs.prune(keep_last=1, by=ACME),
    ):
        with pytest.raises(PermissionError):
            act()
    assert paid == [2, 3]


@pytest.mark.parametrize("owner", [ACME, None])
def test_another_tenants_thread_is_unknown_to_every_verb(db, owner):
    agent = shop(db, [], approval=True)
    runs, graph = agent.runs, durable(agent)
    before = agent.run(refunds(1), thread_id="t", by=owner, request_id="r")

    for act in (
        lambda: agent.run(refunds(1), thread_id="t", by=GLOBEX, request_id="r"),
        lambda: agent.submit(refunds(1), thread_id="t", by=GLOBEX, if_busy="interrupt"),
        lambda: graph.invoke(None, {"configurable": {"thread_id": "t"}}, by=GLOBEX),
        lambda: runs.decide("t", before.pending[0].id, "approve", by=GLOBEX),
        lambda: runs.signal("t", "x", by=GLOBEX),
        lambda: runs.set_role("t", "admin", by=GLOBEX),
        *(lambda verb=verb: verb("t", by=GLOBEX) for verb in (runs.cancel, runs.fork, runs.delete)),
    ):
        with pytest.raises(UnknownThread, match="There is no run with thread id 't'"):
            act()

    assert (runs.get("t").last_event_id, len(runs.audit())) == (before.last_event_id, 1)


def test_each_tenant_has_its_own_request_ids_and_schedules(db, clock):
    agent = shop(db, [])
    assert len({agent.run(refunds(1), request_id="r", by=by).thread_id for by in (ACME, GLOBEX, None)}) == 3
    for by in (ACME, GLOBEX):
        agent.schedule("nightly", "@daily", refunds(1), by=by, labels={"kind": "nightly"})
    clock.move(days=1)

    assert {(run.principal, run.labels["kind"]) for run in agent.recover()} == {(ACME, "nightly"), (GLOBEX, "nightly")}
    agent.runs.unschedule("nightly", by=GLOBEX)
    with pytest.raises(LookupError):
        agent.runs.unschedule("nightly", tenant="acme", by=GLOBEX)
    assert [schedule.tenant for schedule in agent.runs.schedules()] == ["acme"]


@pytest.mark.parametrize("kind", ["database", "memory"])
def test_each_tenant_has_its_own_memory(db, do, kind):
    def remember():
        store = get_store()
        store.put(("notes", "mine"), "key", {"count": len(store.search(())) + 1})
        found = store.get(("notes", "mine"), "key")
        return [
            found.value["count"],
            found.namespace,
            store.list_namespaces(),
            store.list_namespaces(prefix=("notes",), max_depth=1),
        ]

    subgraph = side_by_side(logging(remember)).compile()
    app = workflow(db, lambda: subgraph.invoke({})["log"][0], store=db if kind == "database" else InMemoryStore())
    tenants = ["acme", "ACME", "acm", "a.%_", "acme"]

    seen = [do(app, "run", {}, by=Principal("ann", tenant=tenant)).output["log"][0] for tenant in tenants]

    assert [one[0] for one in seen] == [1, 1, 1, 1, 2]
    assert all(one[1:] == [("notes", "mine"), [("notes", "mine")], [("notes",)]] for one in seen)


def test_the_trail_has_each_thing_with_who_did_it_and_outlives_its_threads(db, clock):
    saver = open_checkpointer(db, encryption_key="a key of at least sixteen characters")
    agent = shop(saver, [], approval=True)
    runs = agent.runs
    for _ in range(2):
        agent.run(refunds(5), thread_id="t", by=Principal("SECRET"), request_id="r")
    decide(agent, "approve", "the CFO", {"amount": 4})
    clock.move(hours=1)
    since = clock.now - timedelta(minutes=1)
    runs.cancel("t", by=BOB)
    runs.fork("t", thread_id="f", by=BOB)
    runs.set_role("f", "admin", by=BOSS)
    runs.delete("f")
    agent.resume("t")
    runs.prune(older_than=timedelta(), by="cron")

    assert [(one.action, one.thread_id, one.by, one.checked) for one in runs.audit()] == [
        ("start", "t", "SECRET", True),
        ("edit", "t", "the CFO", False),
        ("decision", "t", "the CFO", False),
        ("cancel", "t", "bob", True),
        ("fork", "f", "bob", True),
        ("role", "f", "boss", True),
        ("delete", "f", None, False),
        ("delete", "t", "cron", False),
    ]
    assert runs.audit(after=since) == runs.audit(after_id=runs.audit(before=since)[-1].id) == runs.audit()[3:]
    assert b"SECRET" not in readable(db) and len(runs.audit(thread_id="f", limit=2)) == 2

    runs.prune(older_than=timedelta(minutes=30), audit=True, by=BOSS)
    assert [one.action for one in runs.audit()] == ["cancel", "fork", "role", "delete", "delete", "prune"]


def test_the_exports_keep_text_as_text(tmp_path, monkeypatch):
    names = [
        "=cmd|' /C calc'!A0",
        "+1",
        " @SUM(A1)",
        "-2+3",
        "007",
        "1e5",
        "2030-01-07",
        "TRUE",
        'Zoë, "the CFO"\nx',
        "\x1b[2J",
    ]
    agent = shop("runs.db", [])
    for name in names:
        agent.submit(refunds(1), by=name)
    cli = Cli(tmp_path)

    lines = cli("audit", "--format", "jsonl", "--db", "runs.db").out.splitlines()
    table = cli("audit", "--format", "csv", "--db", "runs.db").out

    assert [json.loads(line)["by"] for line in lines] == names
    cells = [row["by"] for row in csv.DictReader(io.StringIO(table.removeprefix("\ufeff")))]
    assert cells[:9] == [*(f"'{name}" for name in names[:8]), names[8]] and "\x1b" not in table
    monkeypatch.setattr(exports, "_PAGE", 3)
    assert [entry.by for entry in exports.in_pages(agent.runs.audit, 8)] == names[:8]


def test_the_commands_say_who_and_find_runs(db, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENT_RUNTIME_DB", db)
    (tmp_path / "app.py").write_text(
        "from tests.controls.programs import shop\n"
        "agent = shop(checkpointer, [], approval={'role': 'admin', 'count': 2, 'expires': '1h'})"
    )
    cli = Cli(tmp_path)
    asked = cli(
        "run",
        "app.py",
        refunds(5, customer="Priya"),
        "--thread",
        "t",
        "--by",
        "ann",
        "--tenant",
        "acme",
        "--label",
        "order=7",
    )
    assert "0 of 2 approvals" in asked.err and "It expires at" in asked.err
    approve = ("decide", "t", Runs(db).get("t").pending[0].id, "approve", "--by")

    assert "--role" in cli(*approve, "bob").err and "asked for this" in cli(*approve, "ann", "--role", "admin").err
    assert "1 of 2 approvals: bob" in cli(*approve, "bob", "--role", "admin").out
    found = cli(
        "runs",
        "--search",
        "priya",
        "--label",
        "order=7",
        "--tenant",
        "acme",
        "--updated-after",
        "2020-01-01T00:00Z",
        "--json",
    )
    assert [(run["tenant"], run["labels"]) for run in json.loads(found.out)] == [("acme", {"order": "7"})]
    assert "No run" in cli("runs", "--label", "order=8").out and cli("runs", "--label", "order").code == 2
    assert "bob (unchecked)" in cli("audit", "--tenant", "acme").out and "order=7" in cli("show", "t").out


def test_a_sub_agent_with_a_thread_and_a_store_of_its_own_keeps_tenants_apart_too(do):
    def remember():
        get_store().put(("notes",), str(len(get_store().search(()))), {})
        return len(get_store().search(()))

    helper = side_by_side(logging(remember)).compile(store=InMemoryStore())
    app = workflow("runs.db", lambda: helper.invoke({}, {"configurable": {"thread_id": "own"}})["log"][0])

    seen = [do(app, "run", {}, by=Principal("ann", tenant=name)).output["log"] for name in ("acme", "globex", "acme")]

    assert seen == [[1], [1], [2]]
