"""What `effects()` gave, as facts that can be counted and compared.

Each item of a list, each line of a text and each other value is one fact, under the keys that lead to it. The order
of items does not count, since calls may run side by side.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, KeysView, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import filterfalse
from numbers import Real
from typing import Any

from agent_runtime.display.data import plain
from agent_runtime.registry.notebook.markup import as_text, one_line

Path = tuple[str, ...]
Part = tuple[tuple[object, ...], str]  # A small piece of a fact, such as a field or a word, with its place there.
Link = frozenset[tuple[Hashable, object]]  # The facts that hold one id, each with its place there.

_WORD = re.compile(r"""[^\s,;|"'=]+""")
_NO_VALUE = ("", "none", "null", "nan", "unknown", "undefined", "missing", "n/a", "?", "-", "false")
_LONG_ID = re.compile(r"(?!.*\d{4}-?\d\d-?\d\dT)(?=.*[a-zA-Z])[\w-]{8,}")  # Two times may be equal by chance.
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Fact:
    path: Path
    parts: frozenset[Part]
    text: str
    is_item: bool
    number: Decimal | None = None  # Of a total, such as a count or a balance.

    def __str__(self) -> str:
        return f"{'.'.join(self.path)}: {self.text}" if self.path else self.text


Facts = list[Fact]


@dataclass(slots=True)
class Difference:
    extra: Facts = field(default_factory=list)
    missing: Facts = field(default_factory=list)


def facts_in(value: Any, path: Path = ()) -> Facts:
    """It keeps nothing of the value, which the user's code may go on to change."""
    if hasattr(value, "to_dict") and hasattr(value, "columns"):
        value = value.to_dict("records")
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, Mapping):
        return [fact for key, part in value.items() for fact in facts_in(part, (*path, str(key)))]
    if isinstance(value, tuple) and any(_is_number(part) or isinstance(part, list | Set | Mapping) for part in value):
        return facts_in(dict(enumerate(value)), path)  # It is a record, as in `return payments, mails`.
    if isinstance(value, str) and ("\n" in value or not value):
        value = value.splitlines()
    if isinstance(value, Sequence | Set | Iterator | KeysView | ValuesView) and not isinstance(value, str):
        return [_fact(path, item, is_item=True) for item in value]
    if isinstance(plain(value), dict | list):  # A dataclass, a pydantic model or an array.
        return facts_in(plain(value), path)
    if value is None:
        return []
    return [_fact(path, value, is_item=False)]


def as_one_fact(value: Any) -> Facts:
    """For an output, in which order counts."""
    return [_fact((), value, is_item=True)]


class Comparer:
    """Leaves out what differs even between undisturbed runs, such as ids, keys and times."""

    def __init__(self, undisturbed: Sequence[Facts]) -> None:
        of_each = [{part for fact in facts for part in fact.parts} for facts in undisturbed]
        self._steady = set.intersection(*of_each)
        varying = set.union(*of_each) - self._steady
        self._varying_places = {place for place, _ in varying}
        self._filled_places = self._varying_places - {place for place, word in varying if word.lower() in _NO_VALUE}
        self._links = set.intersection(*(set(self._holders_in(facts, _LONG_ID)) for facts in undisturbed))

    @property
    def leaves_out_some(self) -> bool:
        return bool(self._varying_places)

    def identity(self, fact: Fact) -> Hashable:
        return frozenset(filterfalse(self._varies, fact.parts)), fact.number

    def broken_link(self, facts: Facts) -> Facts:
        """Facts that share an id in every undisturbed run, as an order and its parcel do, and here do not."""
        held = self._holders_in(facts, _WORD)
        for link in self._links:
            if not any(link <= holders for holders in held):
                return [fact for fact in facts if any(self.identity(fact) == identity for identity, _ in link)]
        return []

    def _varies(self, part: Part) -> bool:
        """Where an id has always stood, a word such as None is no id."""
        place, word = part
        if part in self._steady or place not in self._varying_places:
            return False
        return place not in self._filled_places or word.lower() not in _NO_VALUE

    def _holders_in(self, facts: Facts, kind: re.Pattern[str]) -> list[Link]:
        by_word: dict[str, set[tuple[Hashable, object]]] = {}
        for fact in facts:
            for place, word in filter(self._varies, fact.parts):
                if kind.fullmatch(word):
                    by_word.setdefault(word, set()).add((self.identity(fact), place))
        return [frozenset(holders) for holders in by_word.values() if len(holders) > 1]

    def counted(self, facts: Facts) -> Counter[Hashable]:
        return Counter(map(self.identity, facts))

    def difference(self, found: Facts, expected: Facts) -> Difference:
        return Difference(self.beyond(found, self.counted(expected)), self.beyond(expected, self.counted(found)))

    def beyond(self, facts: Facts, allowed: Counter[Hashable]) -> Facts:
        left = allowed.copy()
        extra = []
        for fact in facts:
            left[self.identity(fact)] -= 1
            if left[self.identity(fact)] < 0:
                extra.append(fact)
        return extra


def _fact(path: Path, value: Any, *, is_item: bool) -> Fact:
    if hasattr(value, "keys") and not isinstance(value, Mapping):  # A row of sqlite3.
        value = dict(value)
    elif isinstance(value, Sequence) and not isinstance(value, str | bytes):
        value = list(value)
    number = Decimal(str(value)) if _is_number(value) and not is_item else None
    data = plain(value)
    parts: set[Part] = {(("key", at), key) for at, key in enumerate(path)}
    if number is None:
        parts.update(_parts_of(data, ("value",)))
    return Fact(path, frozenset(parts), one_line(as_text(data), _SHOWN_CHARACTERS), is_item, number)


def _parts_of(data: Any, place: tuple[object, ...]) -> Iterator[Part]:
    if isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _parts_of(part, (*place, key))
    else:
        for at, word in enumerate(_WORD.findall(as_text(data)) or [""]):
            yield (*place, at), word


def _is_number(value: Any) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool) and value == value
