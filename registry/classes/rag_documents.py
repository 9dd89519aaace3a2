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
_CELLS = ("td", "th")
_UNSEEN = ("script", "style", "template")


def passages(path: Path) -> Iterator[str]:
    text = _text(path).strip()
    start = 0
    while start < len(text):
        window = text[start : start + PASSAGE_CHARS]
        length = len(window)
        if start + length < len(text):
            length = _best_end(window)
        passage = window[:length].strip()
        if passage:
            yield passage
        start += length


def _best_end(window: str) -> int:
    """After the last break of the best kind that lies beyond the window's first third."""
    for pattern in _BREAKS:
        ends = [found.end() for found in re.finditer(pattern, window)]
        if ends and ends[-1] > len(window) // 3:
            return ends[-1]
    return len(window)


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
    charset = re.search(rb"charset=[\"']?([-\w]+)", data[:1024])
    if charset:
        markup = data.decode(charset[1].decode(), errors="replace")
    else:
        markup = documents.decode(data)
    reader = _VisibleText()
    reader.feed(markup)
    reader.close()
    return re.sub(r"\s*\n\s*", "\n\n", "".join(reader.parts))


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._hidden = True
        if tag in _CELLS:
            self.parts.append(" ")
        elif tag not in _INLINE:
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._hidden = False
        if tag not in _INLINE and tag not in _CELLS:
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(re.sub(r"\s+", " ", data))
