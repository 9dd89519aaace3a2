"""The words of a value, for the full-text index, in any script.

Case and accents do not count. A script that is written without spaces is cut into single characters and pairs.
"""

import dataclasses
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

import regex

_LONGEST = 60
_MAX_DEPTH = 100
_MAX_CHARACTERS = 100_000  # Of one text.
_CHAT_ROLES = ("user", "human", "assistant", "ai", "system", "developer", "tool")

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_WORD = regex.compile(
    rf"(?V1)(?P<unspaced>[[{_UNSPACED}]&&[\p{{L}}\p{{M}}\p{{N}}]]+)|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+"
)
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+")
_STROKES = str.maketrans("łøđħŧı", "lodhti")  # Unicode does not take these apart.


def to_index(value: Any) -> Iterator[str]:
    for text in _texts_in(value, 0):
        for word, is_unspaced in _words_in(text[:_MAX_CHARACTERS]):
            parts = [*word, *_pairs(word)] if is_unspaced else [word]
            yield from map(_in_ascii, parts)


def to_find(text: str) -> list[str]:
    found = []
    for word, is_unspaced in _words_in(text):
        found += _pairs(word) if is_unspaced and len(word) > 1 else [word]
    return list(dict.fromkeys(map(_in_ascii, found)))


def _words_in(text: str) -> Iterator[tuple[str, bool]]:
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
        text = text.translate(_STROKES)
    return ((found[0], bool(found["unspaced"])) for found in _WORD.finditer(text))


def _pairs(word: str) -> list[str]:
    return [word[at : at + 2] for at in range(len(word) - 1)]


def _in_ascii(word: str) -> str:
    word = word[:_LONGEST]
    return word if word.isascii() else f"0x0{word.encode().hex()}"


def _texts_in(value: Any, depth: int) -> Iterator[str]:
    """Of a message, only what it says."""
    if value is None or isinstance(value, bool | bytes) or depth > _MAX_DEPTH:
        return
    if hasattr(value, "content") and hasattr(value, "text"):
        yield str(value.text)
        return
    parts: Any
    if isinstance(value, Mapping):
        is_message = "content" in value and str(value.get("role")) in _CHAT_ROLES
        parts = [value["content"]] if is_message else value.values()
    elif isinstance(value, list | tuple | set | frozenset):
        parts = value
    elif dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    elif hasattr(value, "model_dump"):
        parts = getattr(value, "__dict__", {}).values()
    else:
        yield str(value)
        return
    for part in parts:
        yield from _texts_in(part, depth + 1)
