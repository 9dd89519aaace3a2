"""Storing a list as its difference from one that is already stored."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from agent_runtime.checkpointers.pieces import DIGEST_BYTES, Piece, Step
from agent_runtime.checkpointers.snapshots import Copy

Path = tuple[str | int, ...]  # Where a value stands: what holds it, then channel, keys and positions.

# What reading one more row or element costs, counted as bytes.
_ROW_COST = 64
_SPARE_COST = 4096


@dataclass(frozen=True, slots=True)
class StoredList:
    """What is remembered of a stored list, to serve as the base of the next."""

    digest: bytes
    count: int
    shared: list[bytes]  # Starts with the elements. A list that grows from this one adds its own in place.
    size: int  # The cost of reading the elements alone...
    chain: int  # ...and of reading them through the chain of differences.
    copy: Copy | None = None
    hasher: "hashlib.blake2b | None" = None

    @property
    def elements(self) -> list[bytes]:
        return self.shared if len(self.shared) == self.count else self.shared[: self.count]


Difference = tuple[StoredList, list[Step], StoredList | None]  # The list as stored, its steps, and their base.


def extend(base: StoredList, added: list[bytes], copy: Copy | None) -> Difference:
    """The usual case: elements were only added at the end."""
    if not added:
        return replace(base, copy=copy), [], base
    hasher = _hasher(added, base.hasher or _hasher(base.elements))
    steps: list[Step] = [[0, base.count], *added]
    size, chain = base.size + _cost(added), base.chain + _cost(steps)
    elements = base.elements
    elements += added
    return StoredList(hasher.digest(), len(elements), elements, size, chain, copy, hasher), steps, base


def differ(elements: list[bytes], copy: Copy | None, bases: Sequence[StoredList]) -> Difference:
    """The difference from the base that makes it shortest, if any helps."""
    hasher, size = _hasher(elements), _cost(elements)
    best: list[Step] = list(elements)
    chosen = None
    for base in bases:
        if base.digest == hasher.digest():
            return StoredList(base.digest, len(elements), elements, size, base.chain, copy, hasher), [], base
        steps = _steps(base.elements, elements)
        # A chain that has grown far beyond the list starts afresh, so reading stays in proportion to the list.
        if _cost(steps) < _cost(best) and base.chain + _cost(steps) <= 3 * size + _SPARE_COST:
            best, chosen = steps, base
    chain = _cost(best) + (chosen.chain if chosen else 0)
    return StoredList(hasher.digest(), len(elements), elements, size, chain, copy, hasher), best, chosen


def assemble(digest: bytes, pieces: Mapping[bytes, Piece]) -> StoredList:
    """Follow a list's chain back to its start, and apply the differences in order."""
    links = [pieces[digest]]
    while links[-1].base is not None and len(links) <= len(pieces):
        links.append(pieces[links[-1].base])
    elements: list[bytes] = []
    chain = 0
    for link in reversed(links):
        steps = link.content
        assert isinstance(steps, list)
        chain += _cost(steps)
        before = elements
        if steps and steps[0] == [0, len(before)]:
            steps = steps[1:]
        else:
            elements = []
        for step in steps:
            elements.extend((step,) if isinstance(step, bytes) else before[step[0] : step[1]])
    return StoredList(digest, len(elements), elements, _cost(elements), chain)


def _steps(old: list[bytes], new: list[bytes]) -> list[Step]:
    places = {element: place for place, element in reversed(list(enumerate(old)))}
    steps: list[Step] = []
    for element in new:
        last = steps[-1] if steps else None
        if isinstance(last, list) and last[1] < len(old) and old[last[1]] == element:
            last[1] += 1
        elif (place := places.get(element)) is not None:
            steps.append([place, place + 1])
        else:
            steps.append(element)
    return steps


def _cost(steps: Sequence[Step]) -> int:
    return sum(map(len, steps)) + _ROW_COST * len(steps)


def _hasher(elements: list[bytes], start: "hashlib.blake2b | None" = None) -> "hashlib.blake2b":
    hasher = start.copy() if start else hashlib.blake2b(digest_size=DIGEST_BYTES, person=b"list")
    hasher.update(b"".join(elements))  # Each element is whole msgpack, so the joins are unambiguous.
    return hasher
