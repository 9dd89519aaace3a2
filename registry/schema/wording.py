"""Faults as a message of a few thousand characters, which points at the wrong value."""

from collections.abc import Iterable, Iterator

from agent_runtime.registry.schema.data import place, short
from agent_runtime.registry.schema.faults import Fault

_MAX_CHARACTERS = 4000
_MAX_CHOICES = 5
_MAX_FAULTS_OF_A_CHOICE = 5


def in_words(faults: list[Fault]) -> Iterator[str]:
    known: dict[Fault, tuple[int, str]] = {}
    return (_told(fault, known)[1] for fault in faults)


def within_bounds(texts: Iterable[str]) -> list[str]:
    kept: dict[str, None] = {}
    for text in texts:
        if kept and sum(map(len, kept)) + len(text) > _MAX_CHARACTERS:
            return [*kept, "and more"]
        kept[short(text, _MAX_CHARACTERS)] = None
    return list(kept)


def _told(fault: Fault, known: dict[Fault, tuple[int, str]]) -> tuple[int, str]:
    """How deep in the value it lies, and its text. Choices share their faults, so each is worded once."""
    if not fault.choices:
        return len(fault.path), f"{short(place(fault.path), 600)}: {fault.problem}"
    if fault not in known:
        options = []
        for choice in _likeliest(fault):
            told = [_told(inner, known) for inner in choice[:_MAX_FAULTS_OF_A_CHOICE]]
            options.append((max(depth for depth, _ in told), " and ".join(text for _, text in told)))
        deepest = max(depth for depth, _ in options)  # The choice that got furthest is the one that was meant.
        texts = list(dict.fromkeys(text for depth, text in options if depth == deepest))
        known[fault] = deepest, short(", or else ".join(texts[:_MAX_CHOICES]), _MAX_CHARACTERS)
    return known[fault]


def _likeliest(fault: Fault) -> list[list[Fault]]:
    """Those of the right type and with the right tag say what to fix. Failing those, the types or tags to use."""
    of_right_type = [
        choice
        for choice in fault.choices
        if not any(one.keyword == "type" and one.path == fault.path for one in choice)
    ]
    wrong_tags = [
        [one for one in choice if one.keyword in ("const", "enum") and one.path[:-1] == fault.path != one.path]
        for choice in of_right_type
    ]
    with_right_tag = [choice for choice, wrong in zip(of_right_type, wrong_tags, strict=True) if not wrong]
    complete = [choice for choice in with_right_tag if not _lacks_a_key(choice, fault)]
    return complete or with_right_tag or wrong_tags or list(fault.choices)


def _lacks_a_key(choice: list[Fault], fault: Fault) -> bool:
    """A choice whose required keys are all there was more likely meant, though one of them is wrong."""
    return any(one.keyword == "required" and one.path[:-1] == fault.path for one in choice)
