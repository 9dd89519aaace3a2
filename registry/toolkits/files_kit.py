"""The files toolkit: text files under one root folder, which no path or link can leave."""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import regex
from pydantic import Field

from agent_runtime.registry.errors import DefinitionError, ToolError
from agent_runtime.registry.files import documents
from agent_runtime.registry.files.sqlite_files import is_sqlite_file
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits.folder_lock import locked
from agent_runtime.registry.toolkits.reading import reading

MAX_FILE_BYTES = 10_000_000
MAX_MATCHES = 500
GREP_SECONDS = 10

_GUIDELINES = (
    "Paths are relative to a root folder, and nothing outside it can be reached. Find files with glob_files or "
    "grep_files, and read one before you change it. Use edit_file for a change, and write_file for a whole new file."
)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def files(root: str | os.PathLike[str]) -> Toolkit:
    """`read_file`, `glob_files`, `grep_files`, `write_file`, `edit_file` and `delete_file`, confined to `root`."""
    folder = _Folder(Path(root).expanduser().resolve())
    if not folder.root.is_dir():
        raise DefinitionError(f"Toolkit 'files': the root {folder.root} is not a folder.", key="root")
    reads = reading(folder.read_file, folder.glob_files, folder.grep_files)
    return Toolkit("files", [*reads, folder.write_file, folder.edit_file, folder.delete_file], guidelines=_GUIDELINES)


class _Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def read_file(
        self, path: str, first_line: Annotated[int, Field(ge=1)] = 1, lines: Annotated[int, Field(ge=1)] | None = None
    ) -> str:
        """Read a text file, or some of its lines."""
        found = regex.findall(r"[^\n]*\n|[^\n]+", self._text(path))
        return "".join(found[first_line - 1 :][:lines])

    def glob_files(self, pattern: str = "**/*") -> dict[str, Any]:
        """List the files whose paths match a pattern.

        Args:
            pattern: Such as *.md or src/**/*.py. Only ** goes into folders.
        """
        names = list(islice(self._matching(pattern), MAX_MATCHES + 1))
        return {"files": names[:MAX_MATCHES], "truncated": len(names) > MAX_MATCHES}

    def grep_files(self, pattern: str, glob: str = "**/*", ignore_case: bool = False) -> dict[str, Any]:
        """Find the lines that match a regular expression.

        Args:
            glob: Which files to search.
        """
        flags = regex.IGNORECASE if ignore_case else 0
        try:
            lines = self._lines(regex.compile(pattern, flags), glob)
            matches = list(islice(lines, MAX_MATCHES + 1))
        except regex.error as error:
            raise ToolError(f"The pattern is not a regular expression: {error}.") from None
        except TimeoutError:
            raise ToolError(f"The search took over {GREP_SECONDS} s. Use a simpler pattern, or fewer files.") from None
        return {"matches": matches[:MAX_MATCHES], "truncated": len(matches) > MAX_MATCHES}

    def write_file(self, path: str, content: str) -> str:
        """Make a text file, or replace all that one holds."""
        file = self._inside(path)
        # A new folder in the place of a database's journal would stop the database too.
        for place in (file, *(parent for parent in file.parents if not parent.exists())):
            _refuse_sqlite(place, path)
        if file.exists() and not file.is_file():
            raise ToolError(f"{path!r:.200} is not a file.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with locked(file.parent):
            _replace(file, content.encode())
        return f"Wrote {len(content):,} characters to {path}."

    def edit_file(self, path: str, old: Annotated[str, Field(min_length=1)], new: str, every: bool = False) -> str:
        """Replace exact text in a file.

        Args:
            old: The text to replace. It must be there exactly once, unless every is true.
        """
        file = self._file(path)
        old = old.replace("\r\n", "\n")
        new = new.replace("\r\n", "\n")
        with locked(file.parent):  # From the read to the write, or a change made in between would be lost.
            data = _read(file, path)
            count = _decoded(data, path).count(old)
            if count != 1 and not (every and count):
                raise ToolError(f"That text is in {path} {count} times. Give text that is there once, or set every.")
            _replace(file, _edited(data, old, new))
        times = "time" if count == 1 else "times"
        return f"Replaced it {count} {times} in {path}."

    def delete_file(self, path: str) -> str:
        """Delete one file. A link is deleted, not what it leads to."""
        file = self._inside(str(Path(path).parent)) / Path(path).name
        if not file.is_symlink():
            file = self._file(path)
        _refuse_sqlite(file, path)
        with locked(file.parent):  # Or an edit that is under way would bring the file back.
            try:
                file.unlink()
            except FileNotFoundError:
                raise ToolError(f"There is no file {path!r:.200}.") from None
        return f"Deleted {path}."

    def _inside(self, path: str) -> Path:
        try:
            resolved = (self.root / path).resolve()
        except (OSError, ValueError, RuntimeError):
            raise ToolError(f"{path!r:.200} is not a usable path.") from None
        if not resolved.is_relative_to(self.root):
            raise ToolError(f"{path!r:.200} is outside the root folder.")
        return resolved

    def _file(self, path: str) -> Path:
        file = self._inside(path)
        if not file.is_file():
            raise ToolError(f"There is no file {path!r:.200}.")
        return file

    def _text(self, path: str) -> str:
        return _decoded(_read(self._file(path), path), path)

    def _matching(self, glob: str) -> Iterator[str]:
        if glob.startswith("/") or ".." in glob.split("/"):
            raise ToolError(f"{glob!r:.200} is outside the root folder.")
        parts = regex.findall(r"\*\*/|\*\*|\[[^]]+\]|\{[^}]+\}|.", glob.removeprefix("./"))
        pattern = regex.compile("".join(map(_as_regex, parts)))
        for parent, folders, names in os.walk(self.root):
            folders.sort()
            for file in (Path(parent, name) for name in sorted(names)):
                name = file.relative_to(self.root).as_posix()
                if (
                    pattern.fullmatch(name, timeout=GREP_SECONDS)
                    and file.is_file()
                    and file.resolve().is_relative_to(self.root)
                ):
                    yield name

    def _lines(self, pattern: "regex.Pattern[str]", glob: str) -> Iterator[dict[str, Any]]:
        deadline = time.monotonic() + GREP_SECONDS
        for name in self._matching(glob):
            try:
                text = self._text(name)
            except (ToolError, OSError):
                continue
            for number, line in enumerate(text.split("\n"), 1):
                seconds_left = deadline - time.monotonic()
                if seconds_left <= 0:
                    raise TimeoutError
                if pattern.search(line, timeout=seconds_left):
                    yield {"path": name, "line": number, "text": line[:500]}


def _as_regex(part: str) -> str:
    """One part of a glob: a wildcard, `[abc]`, `{one,other}` or a plain character."""
    if part in _WILDCARDS:
        return _WILDCARDS[part]
    if len(part) == 1:
        return regex.escape(part)
    if part.startswith("["):
        return part.replace("[!", "[^", 1)
    options = map(regex.escape, part[1:-1].split(","))
    return f"(?:{'|'.join(options)})"


def _refuse_sqlite(file: Path, path: str) -> None:
    if is_sqlite_file(file):
        raise ToolError(
            f"{path!r:.200} belongs to a SQLite database, which could lose data if a file tool touched it. "
            "Use a SQL tool instead."
        )


def _read(file: Path, path: str) -> bytes:
    _refuse_sqlite(file, path)
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ToolError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
        return file.read_bytes()
    except FileNotFoundError:  # A parallel call has deleted it.
        raise ToolError(f"There is no file {path!r:.200}.") from None


def _decoded(data: bytes, path: str) -> str:
    try:
        text = documents.decode(data)
    except (UnicodeDecodeError, LookupError):
        text = "\0"
    if "\0" in text:
        raise ToolError(f"{path} is not Unicode text.")
    return text


def _edited(data: bytes, old: str, new: str) -> bytes:
    """Works on the file as it is, so that its byte-order mark and its line ends stay."""
    encoding = documents.encoding_of(data)
    text = data.decode(encoding)
    if "\r\n" in text:
        new = new.replace("\n", "\r\n")
    pattern = r"(?:\r\n?|\n)".join(map(regex.escape, old.split("\n")))
    return regex.sub(pattern, lambda _: new, text).encode(encoding)


def _replace(file: Path, data: bytes) -> None:
    """All or nothing, and a hard link to a file elsewhere is not written through."""
    draft = file.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
