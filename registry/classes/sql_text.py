"""Which parts of a statement are SQL, as each kind of database reads it."""

import re

MYSQL = ("mysql", "mariadb")  # SQLAlchemy's names for the dialect.

_STANDARD_INERT = "|".join(
    [
        r"\b[eE]'(?:[^'\\]|\\.|'')*'",
        r"'(?:[^']|'')*'",
        r'"(?:[^"]|"")*"',
        r"`[^`]*`",
        r"(?<![\w$])\$(?P<tag>\w*)\$.*?\$(?P=tag)\$",
        r"--[^\n]*",
        r"/\*.*?\*/",
    ]
)
_MYSQL_INERT = "|".join(
    [
        r"'(?:[^'\\]|\\.)*'",
        r'"(?:[^"\\]|\\.)*"',
        r"`[^`]*`",
        r"#[^\n]*",
        r"--(?![!-~\x80-\U0010ffff])[^\n]*",  # Only before a space or a control character: 1--1 is 2.
        r"/\*(?!M?!).*?\*/",  # The server runs what is inside /*! */.
    ]
)


def inert(dialect: str) -> str:
    """A pattern for the parts that are not SQL: quoted text and names, and comments."""
    if dialect in MYSQL:
        return _MYSQL_INERT
    return _STANDARD_INERT


def bare(query: str, dialect: str) -> str:
    """The query without those parts."""
    return re.sub(inert(dialect), " ", query, flags=re.DOTALL)


def is_one_statement(query: str, dialect: str) -> bool:
    return ";" not in bare(query, dialect).strip().rstrip("; \r\n\t")
