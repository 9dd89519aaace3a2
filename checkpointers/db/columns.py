"""Column types that let any text and any value round-trip, compressed, and encrypted where the database is."""

import json
import re
from typing import Any

from sqlalchemy import BigInteger, Dialect, Double, Integer, LargeBinary, Text, TypeDecorator
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from agent_runtime.checkpointers.db import compression, encryption

# What a damaged payload reads as. No msgpack starts like this, so the error comes where the value is needed, and a
# query over many threads still gives the others.
DAMAGED = b"\xc1"

Serial = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers rows only in a column typed INTEGER.

_UNSTORABLE = re.compile("^\x01|[\x00\ud800-\udfff]")
_UUID = re.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class AnyText(TypeDecorator[str]):
    """Text that may hold NUL or a lone surrogate, which the drivers refuse. Such text is stored as marked JSON."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value and _UNSTORABLE.search(value):
            return "\x01" + json.dumps(value)
        return value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if value and value[0] == "\x01":
            return str(json.loads(value[1:]))
        return value


class Id(TypeDecorator[str]):
    """Any text, of which a UUID takes half the room."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else pack_id(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else unpack_id(value)


class Payload(TypeDecorator[bytes]):
    """Packed values."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        cipher = encryption.active.get()
        compressed = compression.compress(value)
        if cipher is None:
            return compressed
        return cipher.seal(compressed)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        cipher = encryption.active.get()
        compressed = cipher.unseal(value) if cipher else value
        if not compressed:
            return DAMAGED
        return compression.decompress(compressed) or DAMAGED


class Digest(TypeDecorator[bytes]):
    """A hash of content, by which rows are found. It is encrypted too, since a guess could be tested against it."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        cipher = encryption.active.get()
        if cipher is None or value is None:
            return value
        return cipher.hide(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        cipher = encryption.active.get()
        if cipher is None or value is None:
            return value
        return cipher.reveal(value) or DAMAGED


class DigestText(TypeDecorator[str]):
    """A digest that the program knows as text, usually in hex."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        return _digest.process_bind_param(pack_id(value), dialect)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        packed = _digest.process_result_value(value, dialect)
        return None if packed is None else unpack_id(packed)


_digest = Digest()


def pack_id(text: str) -> bytes:
    if _UUID.fullmatch(text):
        return b"u" + bytes.fromhex(text.replace("-", ""))
    if re.fullmatch("(?:[0-9a-f]{2})+", text):
        return b"x" + bytes.fromhex(text)
    return b"t" + text.encode(errors="surrogatepass")


def unpack_id(packed: bytes) -> str:
    if packed[:1] == b"t":
        return packed[1:].decode(errors="surrogatepass")
    digits = packed[1:].hex()
    if packed[:1] == b"u":
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"
    return digits


class Now(FunctionElement[float]):
    """The database's clock in epoch seconds. Leases use it, so that machines need not agree on the time."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "CAST(extract(epoch FROM clock_timestamp()) AS double precision)"


ROUNDING = 0.75e-6  # A stored time is this near to the `datetime` that a user is given for it, and may pass back.
