"""Telling the model that a person changed a call, so that it does not report what it had asked for."""

import json
from typing import Any

from agent_runtime.checkpointers.calls import Entry

_MAX_SHOWN = 2000  # Characters of each value.


def in_words(entry: Entry) -> str | None:
    asked, approved = entry.asked_args, entry.args
    if asked is None:
        return None
    changes = [
        f"{name} is {_shown(approved, name)} instead of {_shown(asked, name)}"
        for name in {**asked, **approved}
        if name not in asked or name not in approved or asked[name] != approved[name]
    ]
    return f"[A person changed the arguments of this call before it ran: {'; '.join(changes)}.]"


def _shown(args: dict[str, Any], name: str) -> str:
    if name not in args:
        return "absent"
    text = json.dumps(args[name], ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."
