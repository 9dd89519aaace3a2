"""What `notify=` names: webhooks and functions, each under a key that is the same in every process."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TypeAlias
from urllib.parse import quote

from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.notices import NoticeRecord, Recipient
from agent_runtime.notices import webhook
from agent_runtime.notices.webhook import Webhook
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.values import Notice

Send: TypeAlias = Callable[[Notice], object]
Notify: TypeAlias = Webhook | Send | Sequence[Webhook | Send] | None


@dataclass(frozen=True, slots=True)
class Route:
    recipient: Recipient
    send: Send


def routes(app: str, notify: Notify) -> tuple[Route, ...]:
    if notify is None:
        return ()
    given = notify if isinstance(notify, list | tuple) else [notify]
    seen: Counter[str] = Counter()
    found = []
    for one in given:
        send: Send
        if isinstance(one, Webhook):
            address, label, send = one.url, webhook.label_of(one), partial(webhook.send, one)
        elif callable(one):
            # Without its module, which is __main__ in a script, and has another name in a worker.
            address = label = getattr(getattr(one, "func", one), "__name__", type(one).__name__)
            send = one
        else:
            raise DefinitionError(
                f"notify takes functions, and webhooks as Webhook(url, secret=...), not {type(one).__name__}.",
                key="notify",
            )
        seen[address] += 1
        has_arguments = isinstance(one, Webhook) and one.arguments
        found.append(Route(Recipient(digest(app, address, seen[address]).hex(), label, has_arguments), send))
    return tuple(found)


def as_notice(record: NoticeRecord) -> Notice:
    console = os.environ.get("AGENT_RUNTIME_CONSOLE_URL") or "http://127.0.0.1:8000"
    thread = quote(record.thread_id, safe="", errors="replace")
    return Notice(
        id=record.id,
        thread_id=record.thread_id,
        at=datetime.fromtimestamp(record.created_at, UTC),
        link=f"{console.strip().rstrip('/')}/#run?thread={thread}",
        attempts=record.attempts,
        error=record.error,
        next_try_at=datetime.fromtimestamp(record.due_at, UTC),
        **record.content,
    )
