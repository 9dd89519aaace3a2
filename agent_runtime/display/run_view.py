"""One run, as HTML and as text. However long the run is, only its ends are shown."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from agent_runtime.checkpointers import StorageError
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import TONES, Item, arguments, ends, is_blocks, story, text_of
from agent_runtime.display.waterfall import Clock, duration, marks, waterfall
from agent_runtime.registry.notebook.markup import (
    Html,
    as_text,
    badge,
    card,
    clip,
    count,
    dim,
    join,
    one_line,
    part,
    row,
    table,
    tag,
    title,
    wide_row,
)
from agent_runtime.values import Pending

_SHORT, _SAID, _LONG = 200, 1200, 2000  # Characters shown at once of data and of speech, and after a click.
MAX_PENDING = 20
_MAX_IMAGE = 300_000
_MAX_IMAGES = 2
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")


@dataclass(frozen=True, slots=True)
class Reach:
    """How much of a long run is shown."""

    first: int = 4
    last: int = 16
    characters: int = _LONG  # Of each text.
    images: int = _MAX_IMAGES
    rest: str = "They are all in run.messages and run.calls."


def run_html(run: ShownRun, *, typing: str = "") -> str:
    """`typing` is what a model has said so far of a reply that is not saved yet."""
    head = title(run.thread_id, status_badge(run.status))
    try:
        parts = [about_html(run), story_html(run, Reach(), typing), timeline_html(run)]
    except StorageError as error:
        return card(head, tag("div", str(error), kind="note bad"))
    return card(
        head,
        *parts,
        *map(pending_html, run.pending[:MAX_PENDING]),  # Last, so that the buttons come right below.
        dim(f"… and {len(run.pending) - MAX_PENDING:,} more in run.pending") if run.pending[MAX_PENDING:] else None,
    )


def about_html(run: ShownRun) -> Html:
    why = tag("div", clip(run.reason, _LONG), kind=f"note text {TONES.get(run.status, '')}") if run.reason else None
    return join([dim(*facts(run, Clock(run))), why])


def story_html(run: ShownRun, reach: Reach, typing: str = "") -> Html:
    items = story(run)
    shown = ends([*items, Item("model", typing[-_SAID:])] if typing else items, reach.first, reach.last)
    with_images = [item for item in shown if isinstance(item, Item) and _images(item.content)][-reach.images :]
    rows = [
        wide_row(3, f"… {item:,} more. ", reach.rest)
        if isinstance(item, int)
        else row(
            tag("span", item.who, kind="dim"),
            item_html(item, images=any(item is one for one in with_images), most=reach.characters),
            _aside(item),
            tight=(0, 2),
        )
        for item in shown
    ]
    return join([part("Conversation" if run.messages else "Calls and output"), table((), rows)] if rows else ())


def timeline_html(run: ShownRun) -> Html:
    drawn = waterfall(run, Clock(run))
    return join([part("Timeline"), drawn] if drawn else ())


def run_text(run: ShownRun) -> str:
    head = f"Run {one_line(run.thread_id, 256)}: {run.status}"
    try:
        lines = [
            f"  … {item:,} more" if isinstance(item, int) else f"  {item.line()}" for item in ends(story(run), 3, 12)
        ]
        breaks = [mark.label for mark in marks(run)[-3:]]
        head += f" ({', '.join(facts(run, Clock(run)))})"
    except StorageError as error:
        return f"{head}\n{one_line(str(error), 500)}"
    waits = [f"{_heading(one)}: {one_line(subject_of(one), 300)}" for one in run.pending[:MAX_PENDING]]
    return "\n".join([head, *lines, *breaks, *filter(None, [one_line(run.reason or "", 500)]), *waits])


def facts(run: ShownRun, clock: Clock) -> list[str]:
    usage, calls = run.usage, Counter(call.status for call in run.calls)
    others = ", ".join(
        f"{number:,} {status.replace('_', ' ')}" for status, number in calls.items() if status != "completed"
    )
    crashes = sum(change.status == "crashed" for change in run.timeline)
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out{' in this turn' if run.turn > 1 else ''}"
    found = [
        one_line(run.name, 60),
        f"replay of {one_line(run.replay_of, 60)}" if run.replay_of else "",
        count(run.turn, "turn") if run.turn > 1 else "",
        count(calls.total(), "tool call") + (f" ({others})" if others else "") if calls else "",
        count(crashes, "crash", "crashes") if crashes else "",
        tokens if usage.total_tokens else "",
        duration(clock.total) if clock.total else "",
    ]
    return [fact for fact in found if fact]


def status_badge(status: str) -> Html:
    return badge(status.replace("_", " "), TONES.get(status, ""))


def item_html(item: Item, *, images: bool = False, most: int = _LONG) -> Html:
    pictures = _images(item.content)[:_MAX_IMAGES] if images else []
    if item.who != "tool":
        return join([_folded(text_of(item.content), most, code=item.who in ("input", "output")), *pictures])
    args = item.args if isinstance(item.args, dict) else {}
    blocks = {name: value for name, value in args.items() if isinstance(value, str) and "\n" in value.strip()}
    inline = arguments({name: value for name, value in args.items() if name not in blocks})
    tries = badge(f"{item.call.attempts} attempts", "warn") if item.call and item.call.attempts > 1 else None
    called = tag("code", tag("b", clip(item.tool, 100)), f"({clip(inline, _LONG)})")
    outcome = text_of(item.content)
    edited = None
    if item.call and item.call.asked_args is not None:
        edited = dim(
            join(["Edited by a person. Asked for: ", tag("code", clip(arguments(item.call.asked_args), _LONG))])
        )
    return join(
        [
            tag("div", join([called, status_badge(item.status), tries], " ")),
            edited,
            *(tag("div", _folded(value, most, code=True), kind="note") for value in list(blocks.values())[:2]),
            tag("div", _folded(outcome, most, code=item.status == "completed"), kind="dim") if outcome else None,
            *pictures,
        ]
    )


def pending_html(pending: Pending) -> Html:
    """Arguments are never shortened here: a person is about to vouch for them."""
    lines = [
        tag("div", tag("span", f"{name}: ", kind="dim"), tag("code", _exactly(value)))
        for name, value in (pending.args or {}).items()
    ]
    subject = tag("code", pending.tool) if pending.tool else None
    question = tag("div", as_text(pending.question), kind="text") if pending.kind == "question" else None
    why = tag("div", clip(pending.reason, _LONG), kind="text") if pending.reason else None
    key = None
    if pending.idempotency_key:
        key = dim(join(["Its idempotency key is ", tag("code", pending.idempotency_key)]))
    return tag(
        "div",
        tag("div", join([tag("b", _heading(pending)), subject], ": ")),
        question,
        *lines,
        why,
        key,
        kind="note warn",
    )


def _exactly(value: Any) -> str:
    """Text of several lines is shown as it is, and all else as JSON, so that "7" is not taken for 7."""
    return f"\n{value}" if isinstance(value, str) and "\n" in value.strip() else as_text([value])[1:-1]


def _heading(pending: Pending) -> str:
    return {"approval": "Approval needed", "in_doubt": "In doubt", "question": "Question"}[pending.kind]


def subject_of(pending: Pending) -> str:
    return as_text(pending.question) if pending.kind == "question" else f"{pending.tool}({arguments(pending.args)})"


def _aside(item: Item) -> Html:
    text = f"step {item.call.step}" if item.call else count(item.tokens, "token") if item.tokens else ""
    text = "not journalled" if item.who == "tool" and not item.call and item.status != "not started" else text
    return tag("span", text, kind="dim", title=item.call and f"Idempotency key {item.call.idempotency_key}")


def _folded(text: str, most: int, *, code: bool) -> Html:
    def shown(some: str) -> Html:
        return tag("code", some) if code else tag("span", some, kind="text")

    cut = len("\n".join(text[: _SHORT if code else _SAID].split("\n")[: 8 if code else 24]))
    if len(text) <= cut + 40:
        return shown(text)
    rest = tag(
        "details",
        tag("summary", f"{len(text) - cut:,} more characters", kind="dim"),
        shown(f"{text[cut:most]}{'…' if text[most : most + 1] else ''}"),
    )
    return join([shown(text[:cut]), rest])


def _images(content: Any) -> list[Html]:
    """Only those that the message itself holds. One that it links to would make the reader's browser fetch it."""
    return [
        tag("img", src=f"data:{block['mime_type']};base64,{block['base64']}", alt="An image")
        for block in (content if is_blocks(content) else ())
        if isinstance(block, dict)
        and block.get("mime_type") in ("image/png", "image/jpeg")
        and isinstance(block.get("base64"), str)
        and len(block["base64"]) <= _MAX_IMAGE
        and _BASE64.fullmatch(block["base64"])
    ]
