"""Encryption at rest: AES-256-SIV (RFC 5297), under a key that scrypt derives from the user's and a stored salt."""

import hashlib
import os
from contextvars import ContextVar

from agent_runtime.checkpointers.errors import StorageError

VARIABLE = "AGENT_RUNTIME_ENCRYPTION_KEY"
MIN_KEY_LENGTH = 16

_NONCE_BYTES = 12
_SALT_BYTES = 16


class Cipher:
    def __init__(self, key: bytes, salt: bytes) -> None:
        try:
            from cryptography.exceptions import InvalidTag
            from cryptography.hazmat.primitives.ciphers.aead import AESSIV
        except ImportError:
            raise StorageError(
                'Encryption needs the "encryption" extra. '
                'In agent-runtime\'s source folder, run: pip install ".[encryption]"'
            ) from None
        self._aead = AESSIV(hashlib.scrypt(key, salt=salt, n=2**15, r=8, p=1, maxmem=2**26, dklen=64))
        self._refusal = InvalidTag

    def seal(self, data: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aead.encrypt(data, [nonce])

    def unseal(self, sealed: bytes) -> bytes | None:
        """None if it is damaged, or was sealed under another key."""
        try:
            return self._aead.decrypt(sealed[_NONCE_BYTES:], [sealed[:_NONCE_BYTES]])
        except (self._refusal, TypeError, ValueError):
            return None

    def hide(self, digest: bytes) -> bytes:
        """With no nonce, so that rows can be looked up by it."""
        return self._aead.encrypt(digest, [b"digest"])

    def reveal(self, hidden: bytes) -> bytes | None:
        try:
            return self._aead.decrypt(hidden, [b"digest"])
        except (self._refusal, TypeError, ValueError):
            return None


# The cipher of the database whose transaction is under way. Column types use it, so no statement can forget to.
active: ContextVar[Cipher | None] = ContextVar("agent_runtime_cipher", default=None)


def checked_key(key: str | bytes | None) -> bytes | None:
    """The key that was given, or else the environment's, or None."""
    if key is None:
        key = os.environ.get(VARIABLE)
    if key is None:
        return None
    if not isinstance(key, str | bytes):
        raise TypeError(f"An encryption key is text or bytes, not {type(key).__name__}.")
    if isinstance(key, str):
        key = key.strip().encode(errors="surrogatepass")  # Text often comes from a file, with its line ending.
    if len(key) < MIN_KEY_LENGTH:
        raise StorageError(
            f"The encryption key (encryption_key, or ${VARIABLE}) has fewer than {MIN_KEY_LENGTH} characters. "
            "Make one with: openssl rand -hex 32"
        )
    return key


def new_proof(key: bytes) -> bytes:
    """What an encrypted database keeps: its salt, and a sealed text by which to know the right key."""
    salt = os.urandom(_SALT_BYTES)
    return salt + Cipher(key, salt).seal(b"agent-runtime")


def cipher_for(key: bytes | None, proof: bytes | None, location: str) -> Cipher | None:
    if proof is None:
        if key is not None:
            raise StorageError(
                f"The database {location} was made without encryption, and a key was given (encryption_key, or "
                f"${VARIABLE}). Leave the key out, or import its threads into a new database to encrypt them."
            )
        return None
    if key is None:
        raise StorageError(
            f"The database {location} is encrypted. Pass encryption_key to open_checkpointer, or set ${VARIABLE}."
        )
    cipher = Cipher(key, proof[:_SALT_BYTES])
    if cipher.unseal(proof[_SALT_BYTES:]) is None:
        raise StorageError(f"The encryption key is wrong for the database {location}. Give the key it was made with.")
    return cipher
