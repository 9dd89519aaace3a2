"""A value comes back as it was, or its writer is told."""

import dataclasses
import io
import itertools
import subprocess
import sys
import types
from collections import defaultdict, namedtuple
from datetime import UTC, date, datetime, timedelta, tzinfo
from importlib import resources
from random import Random
from zoneinfo import ZoneInfo

import numpy as np
import ormsgpack
import pandas as pd
import pytest

from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.codec.encoding import Tag, join
from agent_runtime.checkpointers.codec.identity import identity
from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import Unpacker, load
from tests.checkpointers import random_values
from tests.checkpointers.random_values import assert_same


def stored(value):
    open_checkpointer("runs.db").save(value)
    return open_checkpointer("runs.db").load()


def test_any_value_comes_back_as_it_was(db):
    writer, reader = open_checkpointer(db), open_checkpointer(db)
    for seed in range(150) if "://" not in db else range(150, 190):
        value = random_values.value(Random(seed))

        writer.save(value)
        loaded = reader.load()

        try:
            assert_same(loaded, value)
            assert identity(loaded) == identity(value)  # Or a nested run that is given it would start twice.
        except AssertionError as error:
            error.add_note(f"The seed was {seed}.")
            raise


def test_classes_that_no_module_holds_load_in_the_next_process(tmp_path):
    (tmp_path / "app.py").write_text("""
import dataclasses, sys, typing
from agent_runtime.checkpointers import open_checkpointer
from pydantic import BaseModel

T = typing.TypeVar("T")

class Page(BaseModel, typing.Generic[T]):
    first: T

def build():
    @dataclasses.dataclass
    class Order:
        id: int
    return Order

Order, saver = build(), open_checkpointer("runs.db")
if sys.argv[1] == "save":
    saver.save(Page[list[Order]](first=[Order(7)]))
else:
    page = saver.load()
    assert page.first == [Order(7)] and type(page) is Page[list[Order]]
""")
    for step in ("save", "load"):
        subprocess.run([sys.executable, "app.py", step], check=True)


def test_rows_of_two_tables_keep_their_own_fields():
    rows = [next(pd.DataFrame({name: [1]}).itertuples()) for name in ("price", "not a name")]

    assert repr(stored(rows)) == repr(rows)


@dataclasses.dataclass
class Delivery:
    on: date

    def __post_init__(self):
        self.on = date.fromisoformat(self.on)


class Range(namedtuple("Range", "low high")):
    def __new__(cls, text):
        return super().__new__(cls, *text.split("-"))


def test_a_class_that_parses_its_arguments_is_not_given_their_result():
    assert stored([Delivery("2026-01-02"), Range("1-2")]) == [Delivery("2026-01-02"), Range("1-2")]


def test_an_edit_in_place_of_a_table_in_a_long_list_is_stored():
    saver, items = open_checkpointer("runs.db"), [*range(10), pd.DataFrame({"n": range(200)}), np.zeros(200)]
    saver.save(items)
    items[-2].loc[100, "n"] = -1
    items[-1][100] = -1
    saver.save(items)

    assert_same(saver.load(), items)


def test_pytz_zones_come_back():
    pytz = pytest.importorskip("pytz", reason="pandas 2 brings it, and pandas 3 does not")
    berlin = pytz.timezone("Europe/Berlin")
    winter = berlin.localize(datetime(2026, 3, 28, 9))
    values = [winter, winter + timedelta(days=2), berlin, winter.astimezone(pytz.utc), pytz.FixedOffset(90)]

    assert_same(stored(values), values)


@dataclasses.dataclass(unsafe_hash=True)
class Invoice:
    total: int

    def __post_init__(self):
        self.due = self.total


def test_keys_whose_class_is_gone_can_still_be_shown():
    stored = dump([{Invoice(1): "a"}, {Invoice(2)}]).replace(b":Invoice", b":Goneice")

    assert load(stored) == [{"{'total': 1}": "a"}, [{"total": 2}]]


class Summer(tzinfo):
    def utcoffset(self, at):
        return at and timedelta(hours=3 < at.month < 11)


class Reply(dict):
    def __init__(self, **fields):
        super().__init__(fields)
        self.api_key = "hunter2"

    def __hash__(self):
        return 0


def zone_from_a_file(key=None):
    return ZoneInfo.from_file(io.BytesIO(resources.files("tzdata.zoneinfo").joinpath("CET").read_bytes()), key)


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("ids", defaultdict(itertools.count().__next__, a=1), "lambda: 0"),
        ("stamps", defaultdict(lambda: datetime.now(UTC)), "lambda: 0"),
        ("at", datetime(2026, 7, 1, tzinfo=Summer()), "ZoneInfo"),
        ("due", datetime(2026, 7, 1, tzinfo=zone_from_a_file("Made/Up")), "ZoneInfo"),
        ("reply", Reply(id=1), "dataclass"),
        ("invoice", Invoice(100), "field(init=False)"),
    ],
)
def test_what_comes_back_as_a_plainer_value_is_stored_with_one_warning(name, value, fix, recwarn):
    saver = open_checkpointer("runs.db")
    config = {"configurable": {"thread_id": "t", "checkpoint_ns": ""}}
    for number in "12":
        saver.put(config, {"id": number, "channel_values": {name: value}, "channel_versions": {}}, {}, {})

    assert saver.get(config)["channel_values"] == {name: value}
    (warning,) = [str(one.message) for one in recwarn if one.category is UserWarning]
    assert repr(name) in warning and fix in warning
    assert b"hunter2" not in dump(value)


class Map(pd.DataFrame):
    pass


class Picture(np.ndarray):
    pass


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (Map({"a": [1]}), r"would lose what it adds.*Use pandas.DataFrame\(value\)"),
        (np.zeros(1).view(Picture), r"Picture is a kind of array.*Use numpy.array\(value\)"),
        (pd.DataFrame({"a": [object()]}), "builtins.object has no stored form"),
        (pd.Timestamp("2026-01-01", tz=zone_from_a_file()), "has no name to load it by"),
        ({(1, Reply()): 1}, "would come back unhashable. Use a tuple"),
        ({Reply()}, "would come back unhashable"),
        (dict.fromkeys([*range(20), Reply()]), "would come back unhashable"),
    ],
)
def test_what_cannot_come_back_is_refused_with_its_place(value, said):
    with pytest.raises(StorageError, match=f"Cannot store 'state.here.*{said}"):
        open_checkpointer("runs.db").save({"here": value})


def forged(tag, *parts):
    return join(ormsgpack.packb(ormsgpack.Ext(tag, ormsgpack.packb(parts))), [])


@pytest.mark.parametrize(
    "packed",
    [
        forged(Tag.FORM, "eval", None, "1"),
        forged(Tag.FORM, "defaultdict", ["type", "print"], {}),
        forged(Tag.FORM, "defaultdict", ["class", "subprocess:Popen"], {}),
        forged(Tag.FORM, "array", ["O", [1], "C"], b"\1" * 8),
        forged(Tag.FORM, "numpy number", "O", b"\1" * 8),
        forged(Tag.FORM, "DateOffset", "__class__", {}),
        forged(Tag.FORM, "tzfile", None, "../zoneinfo/UTC"),
        forged(Tag.FORM, "namedtuple", ["a:b", "print()"], {}),
        forged(Tag.MODEL, ["this:Page", "Page[int]", []], {}, []),
        forged(Tag.OBJECT, "lazy:Thing", {}),
    ],
)
def test_stored_data_cannot_choose_what_is_imported_or_called(packed, monkeypatch):
    asked = []
    lazy = types.ModuleType("lazy")
    lazy.__getattr__ = asked.append
    monkeypatch.setitem(sys.modules, "lazy", lazy)

    with pytest.raises(StorageError):
        Unpacker().unpack(packed)
    assert "Thing" not in asked and "this" not in sys.modules


def test_a_subclass_that_is_gone_comes_back_plain(monkeypatch):
    packed = dump(random_values.Name("ada"))
    classes._seen.clear()
    monkeypatch.setattr(random_values, "Name", subprocess.Popen)

    assert_same(Unpacker().unpack(packed), "ada")


def test_without_pandas_a_table_is_an_error_for_a_graph_and_its_parts_for_a_reader(monkeypatch):
    packed = dump(pd.Series([1], name="total"))
    monkeypatch.setitem(sys.modules, "pandas", None)

    with pytest.raises(StorageError, match=r"not installed here.*pandas"):
        Unpacker().unpack(packed)
    assert load(packed)["name"] == "total"
