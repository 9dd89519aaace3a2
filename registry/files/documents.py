"""Reading YAML, JSON and TOML files as people save them."""

import json
import os
import re
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from agent_runtime.registry.errors import DefinitionError

MAX_FILE_BYTES = 50_000_000
SUFFIXES = (".yaml", ".yml", ".json", ".jsonc", ".toml")

_JSON_TEXT = r'(?P<text>"(?:[^"\\\n]++|\\.)*+"?)'
_COMMENT = re.compile(rf"{_JSON_TEXT}|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(rf"{_JSON_TEXT}|,(?=\s*[\]}}])")
_DECLARATION = re.compile(rb"(?:#.*\n)?#.*?coding[:=][ \t]*([-\w.]+)")


class FileError(DefinitionError):
    """An error that already names its file and line."""

    def __init__(self, path: Path, line: int | None, problem: str) -> None:
        if path.is_relative_to(Path.cwd()):
            path = path.relative_to(Path.cwd())
        place = str(path)
        if line:
            place += f", line {line}"
        super().__init__(f"{place}: {problem}")


def read_text(path: Path) -> str:
    """The file's text, whatever its Unicode encoding and line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(path, None, f"cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise FileError(path, None, f"is larger than the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
    try:
        return decode(data)
    except (UnicodeDecodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        # Which older encoding it is cannot be told, and a wrong guess would garble descriptions unseen.
        raise FileError(path, line, "the text is not UTF-8 or UTF-16. Save the file as UTF-8.") from None


def decode(data: bytes) -> str:
    return re.sub("\r\n?", "\n", data.decode(encoding_of(data)).lstrip("\ufeff").rstrip("\x1a\0"))


def located(value: Any, folder: Path) -> Any:
    """A relative path or SQLite URL that a file names, made to hold from any working folder."""
    if not isinstance(value, str) or "${" in value or "{{" in value:
        return value
    sqlite_url = re.fullmatch(r"(sqlite[+\w]*:///)(?![/:]|file:)(.+)", value)
    if sqlite_url:
        scheme, file = sqlite_url.groups()
        return f"{scheme}{folder / Path(file).expanduser()}"
    if value and ":" not in value and os.path.exists(folder / value):
        return str(folder / value)
    return value


def path_from(folder: Path, written: str) -> Path:
    return (folder / Path(written.replace("\\", "/")).expanduser()).resolve()


def parse(path: Path, text: str) -> list[Any]:
    """The file's documents. Only YAML can have several, and an empty file has none."""
    if not text.strip():
        return []
    if text.lstrip().startswith("```"):
        raise FileError(path, 1, "it is inside a Markdown code fence. Remove the ``` lines.")
    try:
        return _parse(path, text)
    except FileError as error:
        no_break_space = re.search(r"[:=]\xa0|^ *\xa0", text, re.MULTILINE)
        if no_break_space:
            line = text.count("\n", 0, no_break_space.start()) + 1
            error.args = (f"{error} Line {line} has a no-break space where a plain one belongs.",)
        raise


def _parse(path: Path, text: str) -> list[Any]:
    suffix = path.suffix.lower()
    try:
        if suffix in (".json", ".jsonc"):
            return [_json(path, text)]
        if suffix == ".toml":
            document = tomllib.loads(text)
            return [document] if document else []
        from agent_runtime.registry.files import yaml_files

        return yaml_files.parse(text, lambda line, problem: FileError(path, line, problem))
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON: {error.msg}."
        if text[error.pos :].startswith("#"):
            problem += " A comment begins with //."
        raise FileError(path, error.lineno, problem) from None
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        line_number = re.search(r"\d+", where)
        if line_number:
            line = int(line_number[0])
        else:
            line = text.count("\n") + 1
        raise FileError(path, line, f"this is not valid TOML: {problem}.") from None
    except RecursionError:
        raise FileError(path, None, "is nested too deeply.") from None
    except DefinitionError:
        raise
    except ValueError as error:  # A number of thousands of digits.
        raise FileError(path, None, f"cannot be read: {str(error).partition(':')[0]}.") from None


def _json(path: Path, text: str) -> Any:
    """With comments and trailing commas, as editors allow in their settings."""

    def blanked(found: re.Match[str]) -> str:
        return found["text"] or re.sub(".", " ", found[0])  # All stays in its place, for an error to name.

    load = partial(json.loads, object_pairs_hook=lambda pairs: _object(pairs, path, text))
    try:
        return load(text)
    except json.JSONDecodeError:
        return load(_TRAILING_COMMA.sub(blanked, _COMMENT.sub(blanked, text)))


def line_of(text: str, name: object, key: object = None) -> int:
    """Where a tool, or one of its keys, stands. Found by search, since only one of the parsers keeps positions."""
    start = 0
    if isinstance(name, str):
        word = re.escape(name)
        patterns = (rf"name\W+{word}(?![\w.-])", rf"(?:def|class) {word}\b", rf"(?<![\w-]){word}[\"']?\s*[:=\]]")
        for pattern in patterns:
            found = re.search(pattern, text)
            if found:
                start = found.start()
                break
    if isinstance(key, str):
        found = re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?\s*[:=\]]").search(text, start)
        if found:
            start = found.start()
    return text.count("\n", 0, start) + 1


def encoding_of(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, unless the text declares an older encoding as a Python file does."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    # Valid UTF-8 declares nothing, whatever a heading such as "# Video encoding: H264" seems to say.
    if encoding == "utf-8" and data.decode(errors="ignore").encode() != data:
        declared = _DECLARATION.match(data)
        if declared:
            return declared[1].decode()
    return encoding


def _object(pairs: list[tuple[str, Any]], path: Path, text: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise FileError(path, line_of(text, dict(pairs).get("name"), key), f"the key {key!r} is there twice.")
    return found
