"""What `notify=` names: webhooks and functions, each under a key that is the same in every process."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.notices import Recipient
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
