import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta

import pytest

from agent_runtime import Principal, Runs
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.checkpointers.runs import search
from tests.controls.programs import decide, refunds, shop
from tests.formats.test_formats import HERE
from tests.support.databases import cells, readable
from tests.waits.programs import calling, workflow

TEXTS = {
    "Łódź to Øre": ["lodz", "ore"],
    "Refund ORD-7 for Priya's café": ["priya", "ord-7", "CAFE", "refund, priya!", "ＰＲＩＹＡ", "'priya' \"7\" *"],
    "请给王小明的订单退款": ["王小明", "退款", "单"],
    "ご注文をキャンセルしてください": ["キャンセル", "ｷｬﾝｾﾙ", "注文"],
    "김철수의 주문을 환불": ["김철수", "주문"],
    "ขอคืนเงินให้ลูกค้า": ["คืนเงิน"],
    "Верните деньги Алёне": ["ДЕНЬГИ", "алене"],
    "प्रिया का ऑर्डर": ["प्रिया"],
    "استرداد مُحَمَّد": ["محمد"],
    "Hauptstraße 1a, İstanbul\0": ["HAUPTSTRASSE", "istanbul"],
}


@dataclass
class Order:
    customer: str


def found(runs, **options):
    return [run.thread_id for run in runs.list(**options)]


def test_words_are_found_in_any_script(db):
    app = workflow(db, str)
    for text in TEXTS:
        app.submit({"log": [text]}, thread_id=text)

    for text, queries in TEXTS.items():
        assert {query: found(app.runs, search=query) for query in queries} == {query: [text] for query in queries}
    assert [found(app.runs, search=query) for query in ("priy", "priya OR 退款", "明小", "log", "प्रेया")] == [[]] * 5


def test_it_finds_messages_arguments_and_labels_as_they_come_but_no_reply(db):
    agent = calling(
        db,
        {"name": "pay", "handler": lambda to: "receipt", "approval": True},
        {"name": "pay", "args": {"to": "Ravi " + "x " * 2000}},
    )
    runs = agent.runs
    agent.submit("Pay the supplier.", thread_id="t", labels={"order": "A17"})
    assert (found(runs, search="supplier a17"), found(runs, search="ravi")) == (["t"], [])

    agent.advance("t")
    assert found(runs, search="ravi supplier") == ["t"]
    agent.submit("Any news?", thread_id="t", if_busy="enqueue")
    assert found(runs, search="news") == ["t"]
    decide(agent, "approve", None, {"to": "Meera"})
    agent.resume("t")
    runs.fork("t", thread_id="f")
    assert (found(runs, search="meera ravi"), found(runs, search="receipt")) == (["f", "t"], [])

    for thread in "tf":
        runs.delete(thread)
    assert found(runs, search="meera") == []


def test_an_object_in_a_workflows_input_and_a_huge_text_are_searched(db):
    app = workflow(db, str)
    app.submit({"log": [Order("Priya"), *(f"слово{number}{'я' * 50}" for number in range(25_000))]}, thread_id="t")

    assert found(app.runs, search="priya") == ["t"]


def test_labels_dates_and_tenants_combine_and_page(db, clock):
    agent = shop(db, [])
    for number in range(6):
        by = Principal("ann", tenant="acme" if number % 2 else "globex")
        agent.run(refunds(1), thread_id=str(number), by=by, labels={"order": number, "shop": "north"})
        clock.move(days=1)
    agent.run(refunds(1), thread_id="1", labels={"shop": "south"})
    runs, two_days_ago = agent.runs, clock.now - timedelta(days=2.5)

    assert runs.get("1").labels == {"order": "1", "shop": "south"}
    assert found(runs, labels={"shop": "north"}, tenant="acme") == ["5", "3"]
    assert found(runs, labels={"shop": "north", "order": 4}) == ["4"] and found(runs, labels={"shop": "North"}) == []
    assert (found(runs, updated_after=two_days_ago), found(runs, created_after=two_days_ago)) == (
        ["5", "4", "1"],
        ["5", "4"],
    )
    assert found(runs, search="c1", updated_before=two_days_ago, limit=2, before="3") == ["2", "0"]


def test_runs_are_indexed_as_they_end_so_that_a_search_has_little_to_do(db, monkeypatch):
    monkeypatch.setattr(search, "_EVERY", 3)
    agent = shop(db, [])
    for name in ("first", "second", "third", "fourth"):
        agent.run(refunds(1, customer=name))

    indexed = " ".join(cell for cell in cells(db) if isinstance(cell, str))
    assert [name in indexed for name in ("first", "third", "fourth")] == [True, True, False]


def test_runs_of_the_first_release_are_found(tmp_path):
    runs = Runs(shutil.copy(HERE / "1/sqlite.db", tmp_path))

    assert found(runs, tenant="acme") == found(runs, labels={"a": "b"}) == []
    assert found(runs, search="in a node") == ["workflow"]
    assert "completed" in found(runs, search="thanks")


def test_an_encrypted_database_matches_labels_and_says_why_it_cannot_search(db, monkeypatch):
    monkeypatch.setattr(search, "_EVERY", 1)
    agent = shop(open_checkpointer(db, encryption_key="a key of at least sixteen characters"), [])
    agent.run(refunds(1, customer="secret"), thread_id="t", labels={"secret": "secret"})

    assert found(agent.runs, labels={"secret": "secret"}) == ["t"]
    with pytest.raises(ValueError, match=r"is encrypted.*labels"):
        agent.runs.list(search="secret")
    assert b"secret" not in readable(db)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"search": "?!"}, "needs a word"),
        ({"search": "a " * 600}, "1,000 characters"),
        ({"tenant": ""}, "1 to 256"),
        ({"labels": {"order": None}}, "is text"),
        ({"labels": ["order"]}, "must be a dict"),
        ({"updated_after": datetime(2030, 1, 1)}, "no time zone"),
    ],
)
def test_a_bad_filter_is_refused(options, words):
    agent = shop("runs.db", [])
    agent.submit(refunds(1))
    with pytest.raises((ValueError, TypeError), match=words):
        agent.runs.list(**options)


def test_too_many_labels_store_nothing(db):
    agent = shop(db, [])
    with pytest.raises(ValueError, match="at most 50 labels"):
        agent.submit(refunds(1), labels={str(number): "x" for number in range(51)})

    assert (agent.runs.list(), agent.runs.audit()) == ([], [])


@pytest.mark.parametrize("verb", ["delete", "prune"])
def test_the_words_of_a_removed_run_are_gone_from_the_index(db, verb):
    agent = shop(db, [])
    agent.run(refunds(1, customer="Zanzibar"), thread_id="t")
    assert found(agent.runs, search="zanzibar") == ["t"] and b"anzibar" in readable(db)

    agent.runs.delete("t") if verb == "delete" else agent.runs.prune(older_than=timedelta(0))

    assert b"anzibar" not in readable(db)


@dataclass(slots=True)
class Parcel:
    customer: str


@pytest.mark.parametrize("value", [Parcel("alice"), {"user": "alice", "role": "editor", "content": "hello"}])
def test_words_are_found_in_slots_and_in_what_only_looks_like_a_message(db, value):
    app = workflow(db, str)
    app.submit({"log": [value, {"role": "assistant", "content": "hi"}]}, thread_id="t")

    assert [found(app.runs, search=word) for word in ("alice", "hi", "assistant")] == [["t"], ["t"], []]
