"""A run as one sequence of things said and done. Displays and comparisons start from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from agent_runtime.display.shown import ShownRun
from agent_runtime.registry.notebook.markup import as_text, one_line
from agent_runtime.values import Call

T = TypeVar("T")

TONES = {
    "completed": "good",
    **dict.fromkeys(("running", "queued"), "busy"),
    **dict.fromkeys(("waiting", "in_doubt", "unknown", "stopped"), "warn"),
    **dict.fromkeys(("crashed", "failed", "rejected"), "bad"),
}
_BLOCKS = ("text", "image", "image_url", "audio", "video", "file", "reasoning", "thinking", "tool_use", "function_call")
_SPEAKERS = {"human": "user", "ai": "model"}


@dataclass(frozen=True, slots=True)
class Item:
    who: str  # "user", "model", "system", "tool", or a workflow's "input" or "output".
    content: Any  # What was said, or what a tool gave.
    tool: str = ""
    args: Any = None
    status: str = ""
    call: Call | None = None
    tokens: int = 0

    def is_like(self, other: "Item") -> bool:
        mine, theirs = ((i.who, i.tool, i.args, i.status, as_text(i.content)) for i in (self, other))
        return mine == theirs

    def line(self, width: int = 110) -> str:
        text = one_line(text_of(self.content), width)
        if self.who != "tool":
            return f"{self.who:6} {text}"
        tries = f", {self.call.attempts} attempts" if self.call and self.call.attempts > 1 else ""
        outcome = f" -> {text}" if text else ""
        return f"tool   {one_line(self.tool, 60)}({one_line(arguments(self.args), 60)}) [{self.status}{tries}]{outcome}"


def story(run: ShownRun) -> list[Item]:
    """The conversation, with each call where it was asked for. Calls that no message asked for go by their time."""
    messages = run.messages
    asked = {one["id"] for message in messages for one in vars(message).get("tool_calls", ())}
    answers = {getattr(message, "tool_call_id", None): message for message in messages if message.type == "tool"}
    calls = list(run.calls)
    places: dict[str | None, list[int]] = {}
    for at, call in enumerate(calls):
        places.setdefault(call.tool_call_id, []).append(at)
    unasked = [at for at, call in enumerate(calls) if call.tool_call_id not in asked][::-1]
    items = [] if messages else [Item("input", given) for given in run.inputs if given is not None]
    for message in messages:
        tokens = (vars(message).get("usage_metadata") or {}).get("total_tokens", 0)
        if message.type != "tool" and (message.text or (message.content and message.type != "ai")):
            items.append(Item(_SPEAKERS.get(message.type, message.type), message.content, tokens=tokens))
        elif message.type == "tool" and getattr(message, "tool_call_id", None) not in asked:
            items.append(Item("tool", message.content, message.name or "", status="completed"))
        for one in vars(message).get("tool_calls", ()):
            if not (found := places.get(one["id"])):
                items.append(_unjournalled(one, answers.get(one["id"])))
                continue
            at = found.pop(0)
            while unasked and unasked[-1] < at:
                items.append(item_of(calls[unasked.pop()]))
            item, answer = item_of(calls[at]), answers.get(one["id"])
            is_command = type(item.content).__name__ == "Command"  # What the model heard says more than its fields.
            items.append(replace(item, content=answer.content) if is_command and answer else item)
    left = sorted([*unasked, *(at for key, found in places.items() if key in asked for at in found)])
    end = len(items) - bool(left and items and items[-1].who == "model")  # The answer came after them.
    items[end:end] = [item_of(calls[at]) for at in left]
    output = run.output
    if isinstance(output, dict) and messages:
        output = {name: value for name, value in output.items() if name != "messages"} or None
    if output is not None and not (isinstance(output, str) and messages):
        items.append(Item("output", output))
    return items


def item_of(call: Call) -> Item:
    content = getattr(call.result, "content", call.result) if call.status == "completed" else call.error
    return Item("tool", content, call.tool, call.args, call.status, call)


def text_of(content: Any) -> str:
    if not is_blocks(content):
        return "" if content is None else as_text(content)
    blocks = ({"type": "text", "text": block} if isinstance(block, str) else block for block in content)
    return "\n".join(str(b.get("text", "")) if b["type"] == "text" else f"[{b['type']}]" for b in blocks)


def is_blocks(content: Any) -> bool:
    blocks = [block for block in content if not isinstance(block, str)] if isinstance(content, list) else []
    return all(isinstance(block, dict) and block.get("type") in _BLOCKS for block in blocks) and any(
        block.keys() & {"text", "base64", "image_url", "url", "source"} for block in blocks
    )


def arguments(args: Any) -> str:
    if not isinstance(args, dict):
        return "" if args is None else as_text(args)
    return ", ".join(f"{name}={one_line(as_text([value])[1:-1], 160)}" for name, value in args.items())


def ends(items: Sequence[T], first: int, last: int) -> list[T | int]:
    """The first and the last few, with the number that is left out between them."""
    if len(items) <= first + last + 1:
        return list(items)
    return [*items[:first], len(items) - first - last, *items[len(items) - last :]]


def _unjournalled(asked: Any, answer: Any) -> Item:
    status = "not started" if answer is None else "failed" if answer.status == "error" else "completed"
    return Item("tool", answer.content if answer else None, asked["name"], asked["args"], status)
