"""Tool calls from what a model really sent: its arguments as text, whole or in streamed fragments."""

import json
import re
import uuid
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


def new_call_id() -> str:
    """For a call that came with no id, or with that of another."""
    return f"call_{uuid.uuid4().hex[:24]}"


def decode(text: str | None) -> dict[str, Any] | None:
    """The arguments, if the text can mean only one object: as it is, fenced, encoded twice, or alone in a list."""
    value: Any = (text or "").strip()
    fenced = _FENCE.fullmatch(value)
    if fenced:
        value = fenced[1]
    try:
        for _ in range(2):
            if value == "":
                value = None
            elif isinstance(value, str):
                value = json.loads(value, strict=False, object_pairs_hook=_object)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        return value[0]
    if value is None:
        return {}
    if isinstance(value, dict):
        return value
    return None


def assemble(fragments: Iterable[ToolCallChunk]) -> list[RawCall]:
    """Some servers give every call the same index, or none, or a new one for each fragment. So it is only a hint."""
    calls: list[RawCall] = []
    for fragment in fragments:
        name = fragment["name"]
        text = fragment["args"] or ""
        if not name and not text:
            continue
        if name:
            owners = _owners_of_named(fragment, calls)
        else:
            owners = _owners_of_unnamed(fragment, calls)
        if not owners:
            owners = [RawCall(name or "", fragment["id"], fragment["index"])]
            calls += owners
        for call in owners:
            call.name = name or call.name
            call.text += text
            if len(owners) > 1:
                call.tangled = True
    return calls


def _owners_of_named(fragment: ToolCallChunk, calls: list[RawCall]) -> list[RawCall]:
    """The latest unfinished call that this fragment carries on, or none if it starts a new one."""
    owners = []
    for call in calls:
        id_fits = not fragment["id"] or call.id == fragment["id"]
        fits = call.index == fragment["index"] and id_fits and call.name in (fragment["name"], "")
        adds_something = fragment["args"] or not call.name
        if fits and not _is_whole(call) and adds_something:
            owners.append(call)
    return owners[-1:]


def _owners_of_unnamed(fragment: ToolCallChunk, calls: list[RawCall]) -> list[RawCall]:
    """The calls that this fragment may belong to. Each hint narrows them, unless it would leave none."""
    owners = calls
    if fragment["id"]:
        owners = [call for call in owners if call.id == fragment["id"]] or owners
    owners = [call for call in owners if call.index == fragment["index"]] or owners
    if len(owners) > 1:
        unfinished = [call for call in owners if not _is_whole(call)]
        return unfinished or owners[-1:]
    return owners


def _is_whole(call: RawCall) -> bool:
    return bool(call.text.strip()) and decode(call.text) is not None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and any(found[key] != value for key, value in pairs):
        raise ValueError("a key has two values")
    return found
