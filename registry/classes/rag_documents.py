"""The text of a knowledge base's files, in passages."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from agent_runtime.registry.classes.base import needs_extra
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.files import documents
from agent_runtime.registry.files.sqlite_files import is_sqlite_file

SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst", ".html", ".htm", ".pdf")
MAX_FILE_BYTES = 100_000_000
PASSAGE_CHARS = 1000

_BREAKS = (r"\n\s*\n", r"\n", r"(?<=[.!?])\s|(?<=[。！？])", r"\s")  # Where to end a passage, best first.
_INLINE = {"a", "abbr", "b", "code", "em", "i", "mark", "small", "span", "strong", "sub", "sup", "u"}
_UNSEEN = ("script", "style", "template")


def passages(path: Path) -> Iterator[str]:
    text = _text(path).strip()
    start = 0
    while start < len(text):
        window = text[start : start + PASSAGE_CHARS]
        length = len(window)
        if start + length < len(text):
            ends = ([found.end() for found in re.finditer(pattern, window)] for pattern in _BREAKS)
            length = next((found[-1] for found in ends if found and found[-1] > length // 3), length)
        if passage := window[:length].strip():
            yield passage
        start += length


def _text(path: Path) -> str:
    if is_sqlite_file(path):
        raise ValueError("it belongs to a SQLite database")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    if path.suffix.lower() == ".pdf":
        try:
            from pypdf import PdfReader
        except ImportError:
            raise ToolError(needs_extra(f"Reading {path.name}", "rag")) from None
        return "\n\n".join(page.extract_text() for page in PdfReader(path).pages).encode(errors="replace").decode()
    data = path.read_bytes()
    if not path.suffix.lower().startswith(".htm"):
        return documents.decode(data)
    declared = re.search(rb"charset=[\"']?([-\w]+)", data[:1024])
    reader = _VisibleText()
    reader.feed(data.decode(declared[1].decode(), errors="replace") if declared else documents.decode(data))
    reader.close()
    return re.sub(r"\s*\n\s*", "\n\n", "".join(reader.parts))


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden |= tag in _UNSEEN
        self.parts.append("" if tag in _INLINE else " " if tag in ("td", "th") else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._hidden &= tag not in _UNSEEN
        self.parts.append("" if tag in _INLINE or tag in ("td", "th") else "\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(re.sub(r"\s+", " ", data))
