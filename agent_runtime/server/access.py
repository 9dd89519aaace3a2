"""Bearer tokens, and the role that each stands for."""

import hashlib
import hmac
import re
import secrets

from agent_runtime.registry import DefinitionError
from agent_runtime.registry.definition.roles import ROLES, role_name

VARIABLE = "AGENT_RUNTIME_TOKENS"
SAFE_LENGTH = 16


class Tokens:
    """From `role:token,role:token`. With none, one is made for an admin. No error quotes the text."""

    def __init__(self, text: str) -> None:
        text = text.strip().removeprefix("\ufeff")
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":  # An env file for Docker keeps its quotes.
            text = text[1:-1]
        entries = [entry.strip() for entry in re.split(r"[,\r\n]", text) if entry.strip()]
        self.made: str | None = None
        if entries:
            pairs = [_pair(number, entry) for number, entry in enumerate(entries, 1)]
        else:
            self.made = secrets.token_urlsafe(24)
            pairs = [("admin", self.made)]
        if len({token for _, token in pairs}) < len(set(pairs)):
            raise DefinitionError(f"{VARIABLE} gives one token two roles. Give each role a token of its own.")
        self.are_short = any(len(token) < SAFE_LENGTH for _, token in pairs)
        self._roles = [(_digest(token), role) for role, token in pairs]

    def role_of(self, token: str) -> str | None:
        """Digests are compared, all of them, so the time taken tells nothing of a token's text or length."""
        given = _digest(token)
        matches = [role for known, role in self._roles if hmac.compare_digest(known, given)]
        return matches[0] if matches else None


def _pair(number: int, entry: str) -> tuple[str, str]:
    role, _, token = (part.strip() for part in entry.partition(":"))
    where = f"Entry {number} of {VARIABLE}"
    try:
        role = role_name(role)
    except DefinitionError:
        raise DefinitionError(
            f"{where} does not start with a role. Write role:token,role:token, with the roles {', '.join(ROLES)}."
        ) from None
    if not re.fullmatch(r"[!-~]+", token):
        raise DefinitionError(
            f"{where} needs a token of ASCII letters, digits and signs, with no spaces. Put commas between entries."
        )
    if re.search(rf"[;|](?:{'|'.join(ROLES)}):", token, re.IGNORECASE):
        raise DefinitionError(f"{where} seems to hold a second role and token. Put commas between entries.")
    return role, token


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
