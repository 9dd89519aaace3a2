"""One run, as HTML and as text. However long the run is, only its ends are shown."""

from collections import Counter
from dataclasses import dataclass

from agent_runtime.checkpointers import StorageError
from agent_runtime.display.item_view import (
    MAX_CHARACTERS,
    MAX_IMAGES,
    SPEECH_CHARACTERS,
    images_in,
    item_html,
    question_html,
    status_badge,
)
from agent_runtime.display.pending_view import input_text, pending_html, pending_text, signal_text
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import TONES, Item, ends, lines_at_ends, story
from agent_runtime.display.waterfall import Clock, duration, marks, waterfall
from agent_runtime.registry.notebook.markup import (
    Html,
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

MAX_PENDING = 20


@dataclass(frozen=True, slots=True)
class Reach:
    """How much of a long run is shown."""

    first: int = 4
    last: int = 16
    characters: int = MAX_CHARACTERS  # Of each text.
    images: int = MAX_IMAGES
    rest: str = "They are all in run.messages and run.calls."


def run_html(run: ShownRun, *, typing: str = "") -> str:
    """`typing` is what a model has said so far of a reply that is not saved yet."""
    head = title(run.thread_id, status_badge(run.status))
    try:
        parts = [about_html(run), story_html(run, Reach(), typing), timeline_html(run), arrivals_html(run)]
    except StorageError as error:
        return card(head, tag("div", str(error), kind="note bad"))
    parts += map(pending_html, run.pending[:MAX_PENDING])  # Last, so that the buttons come right below.
    if len(run.pending) > MAX_PENDING:
        parts.append(dim(f"… and {len(run.pending) - MAX_PENDING:,} more in run.pending"))
    return card(head, *parts)


def about_html(run: ShownRun) -> Html:
    parts = [dim(*facts(run, Clock(run)))]
    if run.reason:
        parts.append(tag("div", clip(run.reason, MAX_CHARACTERS), kind=f"note text {TONES.get(run.status, '')}"))
    return join(parts)


def story_html(run: ShownRun, reach: Reach, typing: str = "") -> Html:
    items = story(run)
    if typing:
        items.append(Item("model", typing[-SPEECH_CHARACTERS:]))
    shown = ends(items, reach.first, reach.last)
    with_images = [item for item in shown if isinstance(item, Item) and images_in(item.content)][-reach.images :]
    newest = next((item for item in reversed(items) if item.who == "model"), None)
    rows = []
    for item in shown:
        if isinstance(item, int):
            rows.append(wide_row(3, f"… {item:,} more. ", reach.rest))
        else:
            body = item_html(
                item, images=any(item is one for one in with_images), most=reach.characters, whole=item is newest
            )
            rows.append(row(tag("span", item.who, kind="dim"), body, _aside(item), tight=(0, 2)))
    if not rows:
        return Html()
    heading = "Conversation" if run.messages else "Calls and output"
    return join([part(heading), table((), rows), questions_html(run)])


def questions_html(run: ShownRun) -> Html:
    """Those that nodes have asked. A tool's stand with its call."""
    answered = [made for made in run.decisions if made.kind == "question" and made.call_id is None]
    return join(map(question_html, answered[-MAX_PENDING:]))


def timeline_html(run: ShownRun) -> Html:
    drawn = waterfall(run, Clock(run))
    if not drawn:
        return Html()
    return join([part("Timeline"), drawn])


def arrivals_html(run: ShownRun) -> Html:
    """The newest signals, and the next of the messages that wait for their turn."""
    sections = (
        ("Signals", len(run.signals), map(signal_text, run.signals[-MAX_PENDING:])),
        ("Enqueued", len(run.enqueued), map(input_text, run.enqueued[:MAX_PENDING])),
    )
    parts = []
    for heading, total, lines in sections:
        if total:
            parts += [part(heading), table((), [row(one_line(line, 300)) for line in lines])]
        if total > MAX_PENDING:
            parts.append(dim(f"… and {total - MAX_PENDING:,} more"))
    return join(parts)


def run_text(run: ShownRun) -> str:
    head = f"Run {one_line(run.thread_id, 256)}: {run.status}"
    try:
        lines = lines_at_ends(story(run), 3, 12)
        lines += [mark.label for mark in marks(run)[-3:]]
        lines += [f"Signal: {one_line(signal_text(signal), 300)}" for signal in run.signals[-3:]]
        lines += [f"Enqueued: {one_line(input_text(given), 300)}" for given in run.enqueued[:3]]
        head += f" ({', '.join(facts(run, Clock(run)))})"
    except StorageError as error:
        return f"{head}\n{one_line(str(error), 500)}"
    reason = one_line(run.reason or "", 500)
    if reason:
        lines.append(reason)
    lines += map(pending_text, run.pending[:MAX_PENDING])
    return "\n".join([head, *lines])


def facts(run: ShownRun, clock: Clock) -> list[str]:
    found = [one_line(run.name, 60)]
    if run.tenant:
        found.append(f"tenant {one_line(run.tenant, 60)}")
    found += [one_line(f"{name}={value}", 80) for name, value in run.labels.items()]
    if run.replay_of:
        found.append(f"replay of {one_line(run.replay_of, 60)}")
    if run.turn > 1:
        found.append(count(run.turn, "turn"))
    if run.calls:
        found.append(_about_calls(run))
    crashes = sum(change.status == "crashed" for change in run.timeline)
    if crashes:
        found.append(count(crashes, "crash", "crashes"))
    if run.usage.total_tokens:
        found.append(_about_tokens(run))
    if clock.total:
        found.append(duration(clock.total))
    return [fact for fact in found if fact]


def _about_calls(run: ShownRun) -> str:
    total = count(len(run.calls), "tool call")
    not_completed = Counter(call.status for call in run.calls if call.status != "completed")
    if not not_completed:
        return total
    others = ", ".join(f"{number:,} {status.replace('_', ' ')}" for status, number in not_completed.items())
    return f"{total} ({others})"


def _about_tokens(run: ShownRun) -> str:
    usage = run.usage
    text = f"{usage.input_tokens:,} tokens in"
    if usage.cached_tokens:
        text += f" ({usage.cached_tokens:,} cached)"
    text += f", {usage.output_tokens:,} out"
    if usage.reasoning_tokens:
        text += f" ({usage.reasoning_tokens:,} reasoning)"
    if usage.cost:
        text += f", ${usage.cost:.4f}"
    if run.turn > 1:
        text += " in this turn"
    return text


def _aside(item: Item) -> Html:
    if item.call:
        return tag("span", f"step {item.call.step}", kind="dim", title=f"Idempotency key {item.call.idempotency_key}")
    text = ""
    if item.who == "tool" and item.status not in ("not started", "rejected"):
        text = "not journalled"
    elif item.tokens:
        text = count(item.tokens, "token")
    return tag("span", text, kind="dim")
