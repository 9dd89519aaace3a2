"""Tool calls from what a model really sent: its arguments as text, whole or in streamed fragments."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import ToolCallChunk

_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


@dataclass(slots=True)
class RawCall:
    name: str
    id: str | None
    index: Any = None
    text: str = ""
    tangled: bool = False  # Some of its fragments may belong to another call.


def decode(text: str | None) -> dict[str, Any] | None:
    """The arguments, if the text can mean only one object: as it is, fenced, encoded twice, or alone in a list."""
    value: Any = (text or "").strip()
    if fenced := _FENCE.fullmatch(value):
        value = fenced[1]
    try:
        for _ in range(2):
            if isinstance(value, str):
                value = json.loads(value, strict=False, object_pairs_hook=_object) if value else None
    except (ValueError, RecursionError):
        return None
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        return value[0]
    return {} if value is None else value if isinstance(value, dict) else None


def assemble(fragments: Iterable[ToolCallChunk]) -> list[RawCall]:
    """Some servers give every call the same index, or none, or a new one for each fragment. So it is only a hint."""
    calls: list[RawCall] = []
    for fragment in fragments:
        name, call_id, index, text = fragment["name"], fragment["id"], fragment["index"], fragment["args"] or ""
        if not name and not text:
            continue
        owners = [call for call in calls if call_id and call.id == call_id]
        if name:
            owners = [
                c for c in calls if c.index == index and (c.id == call_id or not call_id) and c.name in (name, "")
            ]
            owners = [call for call in owners if not _is_whole(call) and (text or not call.name)][-1:]
        else:
            owners = [call for call in owners or calls if call.index == index] or owners or calls
            if len(owners) > 1:
                owners = [call for call in owners if not _is_whole(call)] or owners[-1:]
        if not owners:
            owners = [RawCall(name or "", call_id, index)]
            calls += owners
        for call in owners:
            call.name, call.text = name or call.name, call.text + text
            call.tangled |= len(owners) > 1
    return calls


def _is_whole(call: RawCall) -> bool:
    return bool(call.text.strip()) and decode(call.text) is not None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and any(found[key] != value for key, value in pairs):
        raise ValueError("a key has two values")
    return found
