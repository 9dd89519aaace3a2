"""A folder's search index: SQLite's FTS5, with vectors beside it if there is an embedding model.

It is only a cache. Each search first brings it up to date with the files, one file to a transaction, so an
interrupted indexing carries on where it was.
"""

import hashlib
import logging
import os
import re
import sqlite3
import threading
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from rich.console import Console
from rich.progress import track

from agent_runtime.registry.classes import rag_documents
from agent_runtime.registry.errors import ToolError

_TABLES = """
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, name TEXT, content TEXT, vector BLOB);
CREATE INDEX IF NOT EXISTS passages_by_name ON passages (name);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, tokenize="porter unicode61 remove_diacritics 2");
"""
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_COMMON = frozenset(
    "a about after an and are as at be before by can do does during for from has have how i if in is it me my of on "  # noqa: SIM905
    "or our that the their there this to was we what when where which who why will with you your".split()
)
_CANDIDATES = 50
_MAX_QUERY_WORDS = 200
_FUSION = 60  # The usual constant of reciprocal rank fusion.

_log = logging.getLogger("agent_runtime.registry")
_updating: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class FolderIndex:
    def __init__(self, folder: Path, path: Path | None, embeddings: Embeddings | None) -> None:
        self._folder = folder
        self._embeddings = embeddings
        settings = [getattr(embeddings, key, None) for key in ("model", "model_name", "size", "dimensions")]
        made_by = f"{folder} {type(embeddings).__name__} {[s for s in settings if isinstance(s, str | int)]}"
        self._maker = hashlib.sha256(os.fsencode(made_by)).hexdigest()[:16]
        self._path = path or Path(".agent_runtime", f"index-{self._maker}.db").absolute()

    def search(self, query: str, count: int) -> list[dict[str, Any]]:
        """A higher score is better: BM25 or, with embeddings, the fusion of the two rankings."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=60, isolation_level="IMMEDIATE")) as db:
            db.executescript(_TABLES)
            with _updating[self._path]:
                self._update(db)
            db.execute("BEGIN")
            scores = _by_words(db, query, max(count, _CANDIDATES))
            if self._embeddings is not None:
                fused: Counter[int] = Counter()
                by_meaning = _by_meaning(db, self._embeddings.embed_query(query), max(count, _CANDIDATES))
                for ranking in (list(scores), by_meaning):
                    fused.update({passage: 1 / (_FUSION + rank) for rank, passage in enumerate(ranking, 1)})
                scores = dict(fused.most_common())
            return [
                {"document_id": name, "content": content, "score": float(f"{score:.4g}")}
                for passage, score in list(scores.items())[:count]
                for name, content in db.execute("SELECT name, content FROM passages WHERE id = ?", [passage])
            ]

    def _update(self, db: sqlite3.Connection) -> None:
        indexed = dict(db.execute("SELECT name, stamp FROM files"))
        present = dict(self._files())
        for name in indexed.keys() - present.keys():
            with db:
                _remove(db, name)
        changed = [name for name, stamp in present.items() if indexed.get(name) != stamp]
        if not changed:
            return
        console = Console(stderr=True)
        shown = console.is_terminal or console.is_jupyter
        with_progress = track(changed, "Indexing", console=console, transient=True, disable=not shown)
        for number, name in enumerate(with_progress, 1):
            _log.info("Indexing %r (%d of %d)", name, number, len(changed))
            self._index(db, name, present[name])

    def _index(self, db: sqlite3.Connection, name: str, stamp: str) -> None:
        try:
            passages = list(rag_documents.passages(self._folder / name))
        except ToolError:
            raise
        except Exception as error:  # One bad file must not take the knowledge base down.
            _log.warning("%r is left out of the knowledge base: %s", name, error)
            passages = []
        if self._embeddings and passages:
            vectors = self._embeddings.embed_documents(passages)
        else:
            vectors = [[] for _ in passages]
        with db:
            _remove(db, name)
            db.execute("INSERT INTO files VALUES (?, ?)", [name, stamp])
            for passage, vector in zip(passages, vectors, strict=True):
                row = db.execute(
                    "INSERT INTO passages VALUES (NULL, ?, ?, ?)", [name, passage, array("f", vector).tobytes()]
                )
                db.execute(
                    "INSERT INTO words (rowid, text) VALUES (?, ?)",
                    [row.lastrowid, _words(f"{Path(name).stem} {passage}")],
                )

    def _files(self) -> Iterator[tuple[str, str]]:
        for parent, folders, names in os.walk(self._folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for path in (Path(parent, name) for name in names if not name.startswith(".")):
                name = path.relative_to(self._folder).as_posix()
                is_ours = (
                    path.suffix.lower() in rag_documents.SUFFIXES and name == name.encode(errors="ignore").decode()
                )
                if is_ours and path.is_file() and path.resolve().is_relative_to(self._folder):
                    status = path.stat()
                    yield name, f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {self._maker}"


def _remove(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE name = ?)", [name])
    db.execute("DELETE FROM passages WHERE name = ?", [name])
    db.execute("DELETE FROM files WHERE name = ?", [name])


def _words(text: str, *, is_query: bool = False) -> str:
    """Chinese and Japanese put no spaces between words, so each pair of characters counts as one."""

    def spaced(found: re.Match[str]) -> str:
        run = found[0]
        pairs = [run[at : at + 2] for at in range(len(run) - 1)]
        if is_query:
            words = pairs or [run]
        else:
            words = [*pairs, *run]
        return f" {' '.join(words)} "

    return _UNSPACED.sub(spaced, unicodedata.normalize("NFKC", text))


def _by_words(db: sqlite3.Connection, query: str, count: int) -> dict[int, float]:
    words = list(dict.fromkeys(re.findall(r"\w+", _words(query, is_query=True))))[:_MAX_QUERY_WORDS]
    # One of these alone would make a match, and with embeddings would outrank a passage that has the right meaning.
    words = [word for word in words if word.lower() not in _COMMON] or words
    match = " OR ".join(f'"{word}"' for word in words) or '""'  # Quoted, so that no word is taken for FTS5's syntax.
    return dict(db.execute("SELECT rowid, -rank FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?", [match, count]))


def _by_meaning(db: sqlite3.Connection, query: list[float], count: int) -> list[int]:
    import numpy

    rows = db.execute("SELECT id, vector FROM passages").fetchall()
    vectors = numpy.frombuffer(b"".join(vector for _, vector in rows), numpy.float32).reshape(len(rows), len(query))
    closeness = vectors @ numpy.asarray(query, numpy.float32) / (numpy.linalg.norm(vectors, axis=1) + 1e-12)
    return [rows[at][0] for at in numpy.argsort(-closeness)[:count]]
