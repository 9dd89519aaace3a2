"""Values of every kind that can be stored, made from a seed, and a strict test of whether two are the same."""

import dataclasses
import datetime as dt
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from dateutil import tz
from langchain_core.messages import ToolMessage
from pydantic import BaseModel

T = TypeVar("T")


class Item(BaseModel):
    name: str = "tea"
    price: int = 0


class Page(BaseModel, Generic[T]):
    first: T


@dataclasses.dataclass
class Box:
    held: Any = None


class Pair(NamedTuple):
    left: Any
    right: Any


class Settings(dict):
    def __missing__(self, key):
        return key


class Name(str):
    pass


class Stack(list):
    pass


ZONES = [
    ZoneInfo("Europe/Berlin"),
    ZoneInfo("Australia/Lord_Howe"),
    tz.gettz("America/New_York"),
    tz.tzoffset("shop", 5400),
    tz.UTC,
    dt.UTC,
    dt.timezone(dt.timedelta(hours=-3)),
]
OTHER_ZONES = [None, tz.tzstr("EST5EDT"), tz.tzlocal(), dt.timezone(dt.timedelta(hours=1), "CET")]
# Before, in and after the hours that Berlin and New York skip and repeat.
MOMENTS = [
    (2026, 3, 28, 9),
    (2026, 3, 29, 2, 30),
    (2026, 10, 25, 2, 30),
    (2026, 11, 1, 1, 30),
    (1890, 1, 1, 0, 0, 1, 7),
]
FACTORIES = [
    None,
    list,
    int,
    Counter,
    Item,
    lambda: 0,
    lambda: {"seen": [], "total": 0.0},
    lambda: defaultdict(lambda: deque(maxlen=3)),
    partial(defaultdict, set),
]
DTYPES = ["?", "i1", ">i4", "u8", "f2", "f4", "f8", "c16", "U3", "S2", "M8[D]", "M8[ns]", "m8[s]", "O", "T"]
RECORDS = [[("a", "i2"), ("b", "f8", (2,))], np.dtype([("a", "u1"), ("b", "O"), ("c", [("d", "U2")])], align=True)]
FREQUENCIES = ["D", "2h", "W-MON", "ME", pd.DateOffset(months=1), pd.offsets.CustomBusinessDay(holidays=["2026-03-30"])]


def text(random):
    return random.choice(["", "a", "长\0", "\ud800", "line é\n" * random.randrange(200)])


def moment(random):
    zone = random.choice(ZONES + OTHER_ZONES)
    value = dt.datetime(*random.choice(MOMENTS), tzinfo=zone, fold=random.randrange(2))
    return random.choice([value, value, value.timetz(), zone])


def numbers(random, count):
    return np.array([random.randrange(100) for _ in range(count)], dtype="i8")


def array(random):
    shape = random.choice([(), (0,), (5,), (2, 3), (2, 0, 2), (12, 11)])
    value = numbers(random, int(np.prod(shape))).reshape(shape).astype(random.choice(DTYPES + RECORDS))
    kind = random.randrange(8)
    if kind == 0 and value.size:
        return value.flat[0]
    if kind == 1:
        return value.T
    if kind == 2 and value.ndim:
        return value[::-2]
    if kind == 3 and value.dtype.names:
        return value.view(np.recarray)
    if kind == 4 and value.dtype.kind in "if":
        return np.ma.array(value, mask=random.choice([np.ma.nomask, value > 50]), fill_value=7)
    return value


def column(random, rows):
    values = numbers(random, rows)
    with_gaps = [None if number % 3 == 0 else int(number) for number in values]
    words = [number and f"word {number % 4}" for number in with_gaps]
    times = pd.date_range("2026-03-28", periods=rows, freq=random.choice(FREQUENCIES), unit=random.choice(["s", "ns"]))
    makers = [
        lambda: values.astype(random.choice(["?", "i4", "f4", "c16", "O", "m8[ms]"])),
        lambda: np.array(with_gaps, dtype="f8"),
        lambda: pd.array(with_gaps, dtype=random.choice(["Int64", "UInt8", "Float32"])),
        lambda: pd.array([number and number > 50 for number in with_gaps], dtype="boolean"),
        lambda: pd.Index(words, dtype=random.choice(["str", "string", "object"])),
        lambda: pd.Categorical(words, [f"word {n}" for n in (3, 1, 0, 2, 9)], ordered=random.random() < 0.5),
        lambda: times,
        lambda: times.tz_localize("UTC").tz_convert(random.choice(ZONES)).where(values > 20),
        lambda: pd.date_range("2026-10-25", periods=rows, freq="30min", tz="Europe/Berlin"),
        lambda: pd.period_range("2026-01", periods=rows, freq=random.choice(["M", "Q-MAR"])),
        lambda: pd.cut(values, [0, 10, 50]),
        lambda: pd.interval_range(0, periods=rows, closed="left"),
    ]
    return random.choice(makers)()


def index(random, rows):
    kind = random.randrange(4)
    if kind == 0:
        return pd.RangeIndex(5, 5 + 2 * rows, 2, name=random.choice([None, "n"]))
    if kind == 1:
        return pd.MultiIndex.from_arrays([numbers(random, rows) % 3, list("ab" * rows)[:rows]], names=["x", None])
    values = column(random, rows)
    return pd.Index(values, dtype=values.dtype, name=random.choice([None, "key", ("a", 1)]))


def table(random):
    rows, width = random.choice([0, 1, 4, 70]), random.choice([0, 1, 3, 18])
    columns = [column(random, rows) for _ in range(width)]
    if width and random.random() < 0.3:
        columns[0] = pd.arrays.SparseArray(numbers(random, rows) % 2)
    frame = pd.DataFrame({at: pd.Series(one, dtype=one.dtype) for at, one in enumerate(columns)}, index=range(rows))
    frame.index = index(random, rows)
    frame.columns = random.choice([index(random, width), pd.Index(["same"] * width)])
    frame.attrs = random.choice([{}, {"source": "shop"}])
    kind = random.randrange(6)
    if kind == 0:
        return frame.index
    if kind == 1 and width:
        return frame.iloc[:, 0]
    if kind == 3:
        return frame.dtypes
    if kind == 2 and width and rows:
        return frame.iloc[-1, -1]
    return frame


def leaf(random):
    plain = [None, True, 1, 1.0, -0.0, float("nan"), 2**70, b"\xff" * 600, Decimal("1.10"), Name("ada"), Item(price=0)]
    generic = [
        Page[Item](first=Item(name="oolong")),
        Page[dict[str, list[Item | None]]](first={"a": [None, Item()]}),
        Page[Page[Literal["a", 1]]](first={"first": 1}),
    ]
    makers = [text, moment, array, table, lambda random: random.choice(plain), lambda random: random.choice(generic)]
    return random.choice(makers)(random)


def value(random, depth=2):
    if depth == 0 or random.random() < 0.2:
        return leaf(random)
    count = random.choice([0, 1, 2, 3])
    items = [value(random, depth - 1) for _ in range(count)] + list(range(random.choice([0, 0, 20])))
    keys = random.sample([*"zyxwvutsrqponmlkjihgfedcba", 1, (2, "b"), None], len(items))
    pairs = dict(zip(keys, items, strict=True))
    makers = [
        lambda: random.choice([list, tuple, Stack])(items),
        lambda: random.choice([dict, OrderedDict, Settings])(pairs),
        lambda: deque(items, random.choice([None, 2, 30])),
        lambda: defaultdict(random.choice(FACTORIES), pairs),
        lambda: Counter({key: random.randrange(-1, 4) for key in keys}),
        lambda: random.choice([set, frozenset])(keys),
        lambda: random.choice([Box(items), Pair(items, None), Page(first=pairs)]),
        lambda: ToolMessage(text(random)[1:], tool_call_id="1", artifact=items),
    ]
    return random.choice(makers)()


def assert_same(found, expected):
    """In type, in content, and in all that decides what a node computes from it."""
    assert type(found) is type(expected)
    if isinstance(expected, pd.DataFrame | pd.Series | pd.Index):
        _assert_same_table(found, expected)
    elif isinstance(expected, np.ndarray | np.generic):
        assert (found.dtype, found.shape, repr(found.tolist())) == (
            expected.dtype,
            expected.shape,
            repr(expected.tolist()),
        )
        assert isinstance(found, np.generic) or found.flags.writeable
        assert repr(getattr(found, "fill_value", None)) == repr(getattr(expected, "fill_value", None))
    elif isinstance(expected, dict):
        assert_same(list(found.items()), list(expected.items()))
        if isinstance(expected, defaultdict):
            assert_same(*((one.default_factory or str)() for one in (found, expected)))
    elif isinstance(expected, list | tuple | deque):
        assert getattr(found, "maxlen", None) == getattr(expected, "maxlen", None)
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, BaseModel | Box):
        assert_same(vars(found), vars(expected))
        if isinstance(expected, Item):
            assert found.model_fields_set == expected.model_fields_set
    elif isinstance(expected, set | frozenset):
        assert found == expected
    else:
        assert repr(found) == repr(expected)
        if isinstance(expected, dt.datetime):
            assert (found + dt.timedelta(days=180)).isoformat() == (expected + dt.timedelta(days=180)).isoformat()


def _assert_same_table(found, expected):
    if isinstance(expected, pd.Index):
        pd.testing.assert_index_equal(found, expected, exact=True)
        assert getattr(found, "freq", None) == getattr(expected, "freq", None)
        return
    compare = pd.testing.assert_frame_equal if expected.ndim == 2 else pd.testing.assert_series_equal
    compare(found, expected, check_exact=True, check_index_type=True)
    assert found.attrs == expected.attrs
