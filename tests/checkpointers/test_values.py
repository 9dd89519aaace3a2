import dataclasses
import datetime
import enum
import hashlib
import sys
import types
import uuid
from collections import deque
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, RemoveMessage, ToolMessage
from langgraph.types import Command, Interrupt, Send
from pydantic import BaseModel, Field, HttpUrl, SecretStr, field_validator
from sqlalchemy import text

from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.db.zstd_dictionary import DICTIONARY
from tests.support.databases import engine_for


class Colour(enum.Enum):
    RED = "red"


class Word(enum.StrEnum):
    A = "a"


@dataclasses.dataclass
class Doubled:
    value: int

    def __post_init__(self):
        self.value *= 2
        self.label = "derived"


class Point(NamedTuple):
    x: int
    y: int


@dataclasses.dataclass(frozen=True, slots=True)
class Line:
    start: Point
    colour: Colour


class Money(BaseModel):
    cents: int = Field(alias="Cents")

    @field_validator("cents")
    @classmethod
    def from_dollars(cls, value):
        return value * 100


class Invoice(BaseModel):
    total: BaseModel
    lines: tuple[Line, ...]


class Site(BaseModel):
    url: HttpUrl


VALUES = [
    None,
    2**70,
    -(2**200),
    "nul \0 and lone \ud800" * 50,
    {"\ud800": 1, 2: (3, 4), (5, 6): {7}, None: frozenset("a")},
    [b"\xff", bytearray(b"a"), deque([1]), float("inf"), True, 1, 1.0, -0.0],
    [Decimal("1.10"), uuid.UUID(int=1), Path("a/b"), datetime.date(2024, 2, 29), datetime.timedelta(1)],
    datetime.datetime(2024, 1, 2, 3, tzinfo=datetime.UTC),
    Invoice(total=Money(Cents=3), lines=(Line(Point(1, 2), Colour.RED),)),
    Site(url="https://example.com/a"),
    [Send("node", {"a": Colour.RED}), Command(goto="x", update={"a": 1}), Interrupt(Money(Cents=1), "id")],
    [HumanMessage(""), HumanMessage([]), AIMessageChunk("a"), RemoveMessage("1"), Document("d", metadata={"a": 1})],
    [HumanMessage("no id").model_copy(update={"id": None})] * 2,
    AIMessage("", tool_calls=[{"name": "a", "args": {}, "id": None}], extra_field=3),
    ToolMessage("x" * 1000, tool_call_id="1", artifact=[], status="error"),
    {f"key {n}": list(range(n)) for n in range(40)},
]


def test_values_come_back_as_they_were(db):
    for number, value in enumerate(VALUES):
        open_checkpointer(db).save(value, thread_id=str(number))
        loaded = open_checkpointer(db).load(thread_id=str(number))

        assert (loaded, repr(loaded)) == (value, repr(value))


def test_a_dataclass_keeps_its_fields_and_what_it_derives():
    saver = open_checkpointer("runs.db")
    saver.save(Doubled(1))

    assert vars(saver.load()) == {"value": 2, "label": "derived"}


def test_load_gives_the_newest_of_its_own_thread_or_none(db):
    saver = open_checkpointer(db)
    assert saver.load() is None

    saver.save({"step": 1})
    saver.save({"step": 2})
    saver.save({"step": 9}, thread_id="other")

    assert saver.load() == {"step": 2}
    assert saver.get_tuple({"configurable": {"thread_id": "default"}}) is None  # A graph's own state is apart.


@pytest.mark.parametrize("thread_id", ["a\0b", "\x01", "'; DROP TABLE x; --", "线程 %s :a ?", "\udcff"], ids=ascii)
def test_any_text_is_a_thread_id(db, thread_id):
    saver = open_checkpointer(db)
    saver.save(1, thread_id=thread_id)

    assert [found.config["configurable"]["thread_id"] for found in saver.list(None)] == [thread_id]


def cyclic():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ({"a": [object()]}, "'state.a.0': builtins.object has no stored form"),
        ({"key": SecretStr("hunter2")}, "is a secret"),
        (cyclic(), "holds itself"),
    ],
)
def test_what_cannot_be_stored_is_refused_and_the_last_state_stands(value, said):
    saver = open_checkpointer("runs.db")
    saver.save("good")

    with pytest.raises(StorageError, match=said):
        saver.save(value)
    assert saver.load() == "good"


def test_a_class_that_is_gone_is_an_error_that_names_the_thread(monkeypatch):
    module = types.ModuleType("shop_models")
    monkeypatch.setitem(sys.modules, "shop_models", module)
    module.Order = dataclasses.make_dataclass("Order", ["id"])
    module.Order.__module__ = "shop_models"
    saver = open_checkpointer("runs.db")
    saver.save(module.Order(7))
    classes._seen.clear()

    module.Order = dataclasses.make_dataclass("Order", ["id", ("note", str, "new")])
    assert saver.load() == module.Order(7, "new")
    module.Order = print  # Stored data may not name just any callable.
    with pytest.raises(StorageError, match=r"thread 'default'.*shop_models:Order"):
        saver.load()


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE agent_runtime_pieces SET data = :junk",
        "DELETE FROM agent_runtime_pieces",
        "UPDATE agent_runtime_checkpoints SET data = :junk",
        "UPDATE agent_runtime_checkpoints SET data = substr(data, 1, 30)",
    ],
)
def test_damage_is_an_error_and_other_threads_still_open(db, damage):
    saver = open_checkpointer(db)
    saver.save(["long text " * 100] * 20, thread_id="hurt")
    with engine_for(db).begin() as connection:
        connection.execute(text(damage), {"junk": b"zjunk"})
    saver.save("fine", thread_id="well")

    with pytest.raises(StorageError, match="thread 'hurt'"):
        saver.load(thread_id="hurt")
    assert saver.load(thread_id="well") == "fine"


ITEMS = st.sampled_from(
    [
        0,
        1,
        1.0,
        True,
        "a",
        "long " * 60,
        None,
        {"k": [1]},
        list(range(9)),
        Decimal("1.0"),
        Word.A,
        (1, 2),
        Point(1, 2),
        {"a": 1, "b": 2},
        {"b": 2, "a": 1},
        {1: 0},
        {True: 0},
        2**70,
        "\ud800",
        Decimal(1),
    ]
)
EDITS = st.tuples(
    st.sampled_from(["append", "insert", "remove", "set", "reverse", "reopen"]), st.integers(0, 50), ITEMS
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(EDITS, max_size=25))
def test_every_version_of_an_edited_list_reads_back(edits):
    engine = open_checkpointer(":memory:")._database.dialect.engine
    saver, items, expected = open_checkpointer(engine), list(range(10)), []
    for action, at, item in edits:
        if action == "reopen":
            saver = open_checkpointer(engine)
        elif action == "reverse":
            items.reverse()
        elif action == "append" or not items:
            items.append(item)
        else:
            at %= len(items)
            items[at : at + (action != "insert")] = [] if action == "remove" else [item]
        saver.save({"items": items})
        expected.append(repr(items))

    assert [repr(found.checkpoint["channel_values"]["state"]["items"]) for found in saver.list(None)] == expected[::-1]


@pytest.mark.parametrize("reopens", [False, True])
def test_every_version_of_a_list_that_grows_by_blocks_reads_back(reopens):
    saver, items, expected = open_checkpointer("runs.db"), [], []
    for step in range(90):
        if reopens and step % 7 == 0:
            saver = open_checkpointer("runs.db")
        items = [*items[step == 50 :], *(f"{step} {n} " * 60 for n in range(step % 6))]
        saver.save(items)
        expected.append(items)

    assert [found.checkpoint["channel_values"]["state"] for found in saver.list(None)] == expected[::-1]


def test_a_loaded_message_is_as_good_as_a_new_one():
    saver = open_checkpointer("runs.db")
    saver.save([AIMessage("a"), AIMessage("b", id="2")])

    first, second = saver.load()
    first.tool_calls.append("x")
    first.anything = 1

    assert second.model_dump() == AIMessage("b", id="2").model_dump()
    assert first.model_copy(deep=True).anything == 1


def test_the_compression_dictionary_never_changes():
    assert hashlib.sha256(DICTIONARY).hexdigest()[:16] == "16b80dc4f2009a95"
