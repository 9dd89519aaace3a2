"""A notice as an HTTP request, signed as the Standard Webhooks specification says."""

import json
import logging
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime

import httpx
import standardwebhooks
from pydantic_core import to_jsonable_python

from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError
from agent_runtime.values import Notice

TIMEOUT_SECONDS = 10.0

_BAD_URL = "A Webhook's URL must begin with https:// or http://, and name a host."
_BAD_SECRET = 'A Webhook\'s secret must be base64, with or without "whsec_" before it. Try: openssl rand -base64 32'

# httpx logs the URL of each request, which may be a secret.
is_sending: ContextVar[bool] = ContextVar("agent_runtime_is_sending", default=False)
logging.getLogger("httpx").addFilter(lambda _: not is_sending.get())


class NotDelivered(Exception):
    """Its text holds no secret, and so can be stored."""


@dataclass(frozen=True, repr=False)
class Webhook:
    """Where to POST an app's notices. `${NAME}` in the URL or the secret is read from the environment at each try.

    With `arguments`, a notice also holds the arguments of what is pending, its question, and the reason for a failure.
    """

    url: str
    _: KW_ONLY
    secret: str
    arguments: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.url, str) and isinstance(self.secret, str) and isinstance(self.arguments, bool)):
            raise DefinitionError("A Webhook's url and secret are text, and arguments is true or false.", key="notify")
        try:
            if not templates.environment_names(self.url):
                _address(self.url)
            if not templates.environment_names(self.secret):
                _signer(self.secret)
        except NotDelivered as error:
            raise DefinitionError(str(error), key="notify") from None

    def __repr__(self) -> str:
        return f"Webhook({label_of(self)!r})"


def label_of(webhook: Webhook) -> str:
    """The rest of a URL may be a secret."""
    names = sorted(templates.environment_names(webhook.url))
    if names:
        return " ".join(f"${{{name}}}" for name in names)
    return _address(webhook.url).netloc.decode()


def send(webhook: Webhook, notice: Notice) -> None:
    """Raises `NotDelivered` unless the reply is a 2xx."""
    try:
        url = _address(templates.fill(webhook.url, {}))
        signer = _signer(templates.fill(webhook.secret, {}))
    except ToolError as error:
        raise NotDelivered(str(error).replace("the tool", "the app")) from None
    body = _body_of(notice)
    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": notice.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer.sign(notice.id, now, body),
    }
    post(url, body, headers)


def post(url: httpx.URL | str, body: str, headers: dict[str, str]) -> None:
    try:
        with httpx.stream("POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS) as reply:
            if not reply.is_success:
                raise NotDelivered(f"It answered {reply.status_code}.")
    except httpx.HTTPError as error:
        raise NotDelivered(f"It did not answer: {type(error).__name__}.") from None


def _body_of(notice: Notice) -> str:
    data = {
        name: getattr(notice, name) for name in ("thread_id", "name", "tenant", "turn", "link", "reason", "pending")
    }
    event = {"type": f"run.{notice.kind}", "timestamp": notice.at.isoformat(), "data": data}
    return json.dumps(to_jsonable_python(event, inf_nan_mode="null", bytes_mode="base64", fallback=repr))


def _address(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        raise NotDelivered(_BAD_URL) from None
    if url.scheme not in ("http", "https") or not url.host:
        raise NotDelivered(_BAD_URL)
    return url


def _signer(secret: str) -> standardwebhooks.Webhook:
    try:
        return standardwebhooks.Webhook(secret.strip())
    except Exception:  # Its versions differ in what they raise.
        raise NotDelivered(_BAD_SECRET) from None
