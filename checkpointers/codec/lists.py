"""Storing a list as its difference from one that is already stored."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from agent_runtime.checkpointers.codec.change_detection import Copy
from agent_runtime.checkpointers.codec.pieces import DIGEST_BYTES, Piece, Step

Path = tuple[str | int, ...]  # Where a value stands: what holds it, then channel, keys and positions.
Element = tuple[bytes, list[bytes]]  # Encoded, with the pieces that it points at.

# What reading one more row or element costs, counted as bytes.
_ROW_COST = 64
_SPARE_COST = 4096

# Once a list has grown by this many elements, they are stored again together. Reading it then takes one row for
# each such block, not one for each step of its growth.
_BLOCK = 64


class Anchor(NamedTuple):
    """The earlier list from which this one has only grown, by less than a block."""

    digest: bytes
    length: int
    chain: int
    refs: tuple[bytes, ...] = ()  # Of the elements added since.


@dataclass(frozen=True, slots=True)
class StoredList:
    """What is remembered of a stored list, to serve as the base of the next."""

    digest: bytes
    count: int
    shared: list[bytes]  # Starts with the elements. A list that grows from this one adds its own in place.
    size: int  # The cost of reading the elements alone...
    chain: int  # ...and of reading them through the chain of differences.
    anchor: Anchor
    copy: Copy | None = None
    hasher: "hashlib.blake2b | None" = None

    @property
    def elements(self) -> list[bytes]:
        if len(self.shared) == self.count:
            return self.shared
        return self.shared[: self.count]


def extend(base: StoredList, added: Sequence[Element], copy: Copy | None) -> tuple[StoredList, Piece | None]:
    """The usual case: elements were only added at the end. Gives the list, and its piece unless that is stored."""
    new = [element for element, _ in added]
    hasher = _hasher(new, base.hasher or _hasher(base.elements))
    digest = hasher.digest()
    anchor = base.anchor
    elements = base.elements
    elements += new
    refs = [ref for _, refs in added for ref in refs]
    if not added:
        piece = None
        chain = base.chain
    elif len(elements) - anchor.length < _BLOCK:
        steps: list[Step] = [[0, base.count], *new]
        piece = Piece(steps, list(dict.fromkeys(refs)), base.digest)
        chain = base.chain + _cost(steps)
        anchor = anchor._replace(refs=(*anchor.refs, *refs))
    else:
        steps = [[0, anchor.length], *elements[anchor.length :]]
        piece = Piece(steps, list(dict.fromkeys([*anchor.refs, *refs])), anchor.digest)
        chain = anchor.chain + _cost(steps)
        anchor = Anchor(digest, len(elements), chain)
    return StoredList(digest, len(elements), elements, base.size + _cost(new), chain, anchor, copy, hasher), piece


def differ(
    encoded: Sequence[Element], copy: Copy | None, bases: Sequence[StoredList]
) -> tuple[StoredList, Piece | None]:
    """As `extend`, for any list: its difference from the base that makes it shortest, if any helps."""
    elements = [element for element, _ in encoded]
    for base in sorted(bases, key=lambda base: -base.count):
        if elements[: base.count] == base.elements:
            return extend(base, encoded[base.count :], copy)
    hasher = _hasher(elements)
    digest = hasher.digest()
    size = _cost(elements)
    steps, chosen = _shortest_difference(elements, size, bases)
    chain = _cost(steps)
    base_digest = None
    if chosen is not None:
        chain += chosen.chain
        base_digest = chosen.digest
    written = {step for step in steps if isinstance(step, bytes)}
    refs: list[bytes] = []
    for element, element_refs in encoded:
        if element in written:
            refs += element_refs
    anchor = Anchor(digest, len(elements), chain)
    stored = StoredList(digest, len(elements), elements, size, chain, anchor, copy, hasher)
    return stored, Piece(steps, list(dict.fromkeys(refs)), base_digest)


def _shortest_difference(
    elements: list[bytes], size: int, bases: Sequence[StoredList]
) -> tuple[list[Step], StoredList | None]:
    """The cheapest steps that give these elements, and the base that they start from, if any."""
    best: list[Step] = list(elements)
    chosen = None
    for base in bases:
        steps = _steps(base.elements, elements)
        # A chain that has grown far beyond the list starts afresh, so reading stays in proportion to the list.
        if _cost(steps) < _cost(best) and base.chain + _cost(steps) <= 3 * size + _SPARE_COST:
            best = steps
            chosen = base
    return best, chosen


def assemble(digest: bytes, pieces: Mapping[bytes, Piece]) -> StoredList:
    """Follow a list's chain back to its start, and apply the differences in order."""
    links = [digest]
    while (base := pieces[links[-1]].base) is not None and len(links) <= len(pieces):
        links.append(base)
    elements: list[bytes] = []
    chain = 0
    anchor = Anchor(digest, 0, 0)
    for link in reversed(links):
        steps: Any = pieces[link].content
        chain += _cost(steps)
        keeps_all = steps[:1] == [[0, len(elements)]]
        grows = keeps_all and all(isinstance(step, bytes) for step in steps[1:])
        if grows:
            elements += steps[1:]
        else:
            elements = _apply(steps, elements)
        if grows and len(elements) - anchor.length < _BLOCK:
            anchor = anchor._replace(refs=(*anchor.refs, *pieces[link].refs))
        else:
            anchor = Anchor(link, len(elements), chain)
    return StoredList(digest, len(elements), elements, _cost(elements), chain, anchor)


def _apply(steps: Sequence[Step], old: list[bytes]) -> list[bytes]:
    new: list[bytes] = []
    for step in steps:
        if isinstance(step, bytes):
            new.append(step)
        else:
            new += old[step[0] : step[1]]
    return new


def _steps(old: list[bytes], new: list[bytes]) -> list[Step]:
    places = {element: place for place, element in reversed(list(enumerate(old)))}
    steps: list[Step] = []
    for element in new:
        last = steps[-1] if steps else None
        if isinstance(last, list) and last[1] < len(old) and old[last[1]] == element:
            last[1] += 1
        elif element in places:
            place = places[element]
            steps.append([place, place + 1])
        else:
            steps.append(element)
    return steps


def _cost(steps: Sequence[Step]) -> int:
    return sum(map(len, steps)) + _ROW_COST * len(steps)


def _hasher(elements: list[bytes], start: "hashlib.blake2b | None" = None) -> "hashlib.blake2b":
    if start is None:
        hasher = hashlib.blake2b(digest_size=DIGEST_BYTES, person=b"list")
    else:
        hasher = start.copy()
    hasher.update(b"".join(elements))  # Each element is whole msgpack, so the joins are unambiguous.
    return hasher
