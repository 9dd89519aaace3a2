"""A run as one sequence of things said and done. Displays and comparisons start from this."""

from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, TypeVar

from agent_runtime.display.data import plain
from agent_runtime.display.shown import ShownRun
from agent_runtime.registry.notebook.markup import as_text, one_line
from agent_runtime.values import Call, Decision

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
    decisions: tuple[Decision, ...] = ()  # About its call.

    @property
    def attempts(self) -> int:
        """A handler that goes on after an answer has not been tried again."""
        return self.call.attempts - sum(made.kind == "question" for made in self.decisions) if self.call else 0

    def is_like(self, other: "Item") -> bool:
        def compared(item: Item) -> tuple[object, ...]:
            return item.who, item.tool, item.args, item.status, as_text(item.content)

        return compared(self) == compared(other)

    def line(self, width: int = 110) -> str:
        text = one_line(text_of(self.content), width)
        if self.who != "tool":
            return f"{self.who:6} {text}"
        status = self.status
        if self.attempts > 1:
            status += f", {self.attempts} attempts"
        line = f"tool   {one_line(self.tool, 60)}({one_line(arguments(self.args), 60)}) [{status}]"
        if text:
            line += f" -> {text}"
        return line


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
    items = []
    if not messages:
        items = [Item("input", given) for given in run.inputs if given is not None]
    for message in messages:
        items += _said_in(message, asked)
        for one in vars(message).get("tool_calls", ()):
            answer = answers.get(one["id"])
            found = places.get(one["id"])
            if not found:
                items.append(_unjournalled(one, answer, run.decisions))
                continue
            at = found.pop(0)
            while unasked and unasked[-1] < at:
                items.append(item_of(calls[unasked.pop()]))
            items.append(_journalled(calls[at], answer))

    unplaced = list(unasked)
    for tool_call_id, found in places.items():
        if tool_call_id in asked:
            unplaced += found
    end = len(items)
    if items and items[-1].who == "model":
        end -= 1  # The answer came after them.
    items[end:end] = [item_of(calls[at]) for at in sorted(unplaced)]

    output = run.output
    if isinstance(output, dict) and messages:
        output = {name: value for name, value in output.items() if name != "messages"} or None
    if output is not None and not (isinstance(output, str) and messages):
        items.append(Item("output", output))
    decided: dict[str | None, list[Decision]] = {}
    for made in run.decisions:
        decided.setdefault(made.call_id, []).append(made)
    return [replace(item, decisions=tuple(decided.get(item.call.id, ()))) if item.call else item for item in items]


def item_of(call: Call) -> Item:
    if call.status == "completed":
        content = getattr(call.result, "content", call.result)
    else:
        content = call.error
    return Item("tool", content, call.tool, call.args, call.status, call)


def comparable(value: Any) -> Any:
    """An output as plain data. Of its messages, only what was said is kept, without ids, calls and their results."""
    if _is_message(value):
        return [value.type, str(value.text)]
    if isinstance(value, dict):
        return {str(key): comparable(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [comparable(part) for part in value if not _is_message(part) or (part.type != "tool" and part.text)]
    if isinstance(value, set | frozenset):
        return sorted(map(comparable, value), key=repr)
    if hasattr(value, "model_fields_set") or (is_dataclass(value) and hasattr(value, "__dict__")):
        return comparable(vars(value))
    return plain(value)


def _is_message(value: Any) -> bool:
    return any(kind.__name__ == "BaseMessage" for kind in type(value).__mro__)


def text_of(content: Any) -> str:
    if content is None:
        return ""
    if is_blocks(content):
        return "\n".join(map(_block_text, content))
    return as_text(content)


def is_blocks(content: Any) -> bool:
    if not isinstance(content, list):
        return False
    blocks = [block for block in content if not isinstance(block, str)]
    if not all(isinstance(block, dict) and block.get("type") in _BLOCKS for block in blocks):
        return False
    return any(block.keys() & {"text", "base64", "image_url", "url", "source"} for block in blocks)


def arguments(args: Any) -> str:
    if args is None:
        return ""
    if not isinstance(args, dict):
        return as_text(args)
    return ", ".join(f"{name}={one_line(as_text([value])[1:-1], 160)}" for name, value in args.items())


def ends(items: Sequence[T], first: int, last: int) -> list[T | int]:
    """The first and the last few, with the number that is left out between them."""
    if len(items) <= first + last + 1:
        return list(items)
    return [*items[:first], len(items) - first - last, *items[len(items) - last :]]


def lines_at_ends(items: Sequence[Item], first: int, last: int) -> list[str]:
    """`ends`, as indented lines of text."""
    lines = []
    for item in ends(items, first, last):
        if isinstance(item, int):
            lines.append(f"  … {item:,} more")
        else:
            lines.append(f"  {item.line()}")
    return lines


def _said_in(message: Any, asked: set[str]) -> list[Item]:
    """The result of a call that was asked for is left out here: it is shown with its call."""
    if message.type == "tool":
        if getattr(message, "tool_call_id", None) in asked:
            return []
        return [Item("tool", message.content, message.name or "", status="completed")]
    if message.text or (message.content and message.type != "ai"):
        usage = vars(message).get("usage_metadata") or {}
        return [Item(_SPEAKERS.get(message.type, message.type), message.content, tokens=usage.get("total_tokens", 0))]
    return []


def _journalled(call: Call, answer: Any) -> Item:
    item = item_of(call)
    if answer and type(item.content).__name__ == "Command":  # What the model heard says more than its fields.
        return replace(item, content=answer.content)
    return item


def _unjournalled(asked: Any, answer: Any, decisions: Sequence[Decision]) -> Item:
    if answer is None:
        return Item("tool", None, asked["name"], asked["args"], "not started")
    status = "failed" if answer.status == "error" else "completed"
    rejected = ((made.tool, made.args) for made in decisions if made.action == "reject" and made.call_id is None)
    if status == "failed" and (asked["name"], asked["args"]) in rejected:  # LangChain's middleware had asked about it.
        status = "rejected"
    return Item("tool", answer.content, asked["name"], asked["args"], status)


def _block_text(block: str | dict[str, Any]) -> str:
    if isinstance(block, str):
        return block
    if block["type"] == "text":
        return str(block.get("text", ""))
    return f"[{block['type']}]"
