"""Bearer tokens, and the person or the role that each stands for."""

import hashlib
import hmac
import re
import secrets

from agent_runtime.principals import Actor, Principal, actor_of, of_token
from agent_runtime.registry import DefinitionError
from agent_runtime.registry.definition.roles import ROLES, role_name

VARIABLE = "AGENT_RUNTIME_TOKENS"
SAFE_LENGTH = 16


class Tokens:
    """From entries such as `role:token`, `name=role:token` and `tenant/name=role:token`. No error quotes the text."""

    def __init__(self, text: str, *, makes_one: bool = True) -> None:
        """With `makes_one`, an admin's token is made if the text has none."""
        text = text.strip().removeprefix("\ufeff")
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":  # An env file for Docker keeps its quotes.
            text = text[1:-1]
        entries = [entry.strip() for entry in re.split(r"[,\r\n]", text) if entry.strip()]
        self.made: str | None = None
        pairs = [_pair(number, entry) for number, entry in enumerate(entries, 1)]
        if makes_one and not pairs:
            self.made = secrets.token_urlsafe(24)
            pairs = [(of_token("admin"), self.made)]
        if len({token for _, token in pairs}) < len(set(pairs)):
            raise DefinitionError(f"{VARIABLE} gives one token two roles or names. Give each a token of its own.")
        self.are_short = any(len(token) < SAFE_LENGTH for _, token in pairs)
        self.are_any = bool(pairs)
        self._actors = [(_digest(token), actor) for actor, token in pairs]

    def actor_of(self, token: str) -> Actor | None:
        """Digests are compared, all of them, so the time taken tells nothing of a token's text or length."""
        given = _digest(token)
        matches = [actor for known, actor in self._actors if hmac.compare_digest(known, given)]
        return matches[0] if matches else None


def _pair(number: int, entry: str) -> tuple[Actor, str]:
    holder, _, token = (part.strip() for part in entry.partition(":"))
    who, is_named, role = holder.rpartition("=")
    where = f"Entry {number} of {VARIABLE}"
    try:
        role = role_name(role)
    except DefinitionError:
        raise DefinitionError(
            f"{where} has no role. Write role:token, or name=role:token, with the roles {', '.join(ROLES)}."
        ) from None
    if not re.fullmatch(r"[!-~]+", token):
        raise DefinitionError(
            f"{where} needs a token of ASCII letters, digits and signs, with no spaces. Put commas between entries."
        )
    if re.search(rf"[;|](?:[^;|=]+=)?(?:{'|'.join(ROLES)}):", token, re.IGNORECASE):
        raise DefinitionError(f"{where} seems to hold a second role and token. Put commas between entries.")
    if not is_named:
        return of_token(role), token
    tenant, has_tenant, name = (part.strip() for part in who.rpartition("/"))
    try:
        return actor_of(Principal(name, role, tenant if has_tenant else None)), token
    except ValueError:
        raise DefinitionError(f"{where} has an empty name or tenant. Write tenant/name=role:token.") from None


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
