"""One thing that was said or done in a run, as HTML."""

import re
import textwrap
from typing import Any

from agent_runtime.display.prose import prose_html
from agent_runtime.display.story import TONES, Item, arguments, is_blocks, text_of
from agent_runtime.registry.notebook.markup import Html, as_text, badge, clip, join, one_line, tag
from agent_runtime.values import Decision

MAX_CHARACTERS = 2000  # Of a text, once it is unfolded.
MAX_IMAGES = 2
SPEECH_CHARACTERS = 1200  # Shown before a click, as are the next three.
_SPEECH_LINES = 24
_CODE_CHARACTERS = 200
_CODE_LINES = 8
_MAX_IMAGE_SIZE = 300_000
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")


def status_badge(status: str) -> Html:
    return badge(status.replace("_", " "), TONES.get(status, ""))


def item_html(item: Item, *, images: bool = False, most: int = MAX_CHARACTERS, whole: bool = False) -> Html:
    """With `whole`, what a model has said is neither folded nor cut."""
    pictures = []
    if images:
        pictures = images_in(item.content)[:MAX_IMAGES]
    if item.who == "tool":
        return join([*_call_parts(item, most), *pictures])
    if item.who == "model":
        return join([_prose(text_of(item.content), None if whole else most), *pictures])
    return join([_folded(text_of(item.content), most, code=item.who in ("input", "output")), *pictures])


def question_html(made: Decision) -> Html:
    answer = {True: "Yes", False: "No"}[made.value] if isinstance(made.value, bool) else as_text(made.value)
    by = f" by {one_line(made.by, 200)}" if made.by else ""
    asked = tag("div", clip(as_text(made.question), MAX_CHARACTERS), kind="text")
    answered = tag("div", f"Answered{by}: ", tag("b", clip(answer, MAX_CHARACTERS)), kind="text")
    return tag("div", asked, answered, kind="note")


def images_in(content: Any) -> list[Html]:
    """Only those that the message itself holds. One that it links to would make the reader's browser fetch it."""
    if not is_blocks(content):
        return []
    return [
        tag("img", src=f"data:{block['mime_type']};base64,{block['base64']}", alt="An image")
        for block in content
        if _is_small_image(block)
    ]


def _is_small_image(block: Any) -> bool:
    if not isinstance(block, dict) or block.get("mime_type") not in ("image/png", "image/jpeg"):
        return False
    data = block.get("base64")
    return isinstance(data, str) and len(data) <= _MAX_IMAGE_SIZE and _BASE64.fullmatch(data) is not None


def _call_parts(item: Item, most: int) -> list[Html]:
    args = item.args if isinstance(item.args, dict) else {}
    multiline = {name: value for name, value in args.items() if isinstance(value, str) and "\n" in value.strip()}
    inline = arguments({name: value for name, value in args.items() if name not in multiline})
    called = tag("code", tag("b", clip(item.tool, 100)), f"({clip(inline, MAX_CHARACTERS)})")
    head = [called, status_badge(item.status)]
    if item.attempts > 1:
        head.append(badge(f"{item.attempts} attempts", "warn"))

    parts = [tag("div", join(head, " "))]
    if item.call and item.call.asked_args is not None:
        asked = tag("code", clip(arguments(item.call.asked_args), MAX_CHARACTERS))
        edits = [made for made in item.decisions if made.action == "approve" and made.value is not None]
        by = one_line(edits[-1].by or "", 200) if edits else ""
        parts.append(tag("div", f"Edited, and approved by {by or 'a person'}. Asked for: ", asked, kind="note warn"))
    parts += [question_html(made) for made in item.decisions if made.kind == "question"]
    for value in list(multiline.values())[:2]:
        parts.append(tag("div", _folded(value, most, code=True), kind="note"))
    outcome = text_of(item.content)
    if outcome:
        parts.append(tag("div", _folded(outcome, most, code=item.status == "completed"), kind="dim"))
    return parts


def _prose(text: str, most: int | None) -> Html:
    if most is None or (len(text) <= SPEECH_CHARACTERS and text.count("\n") <= _SPEECH_LINES):
        return prose_html(text)
    start = textwrap.shorten(text[:SPEECH_CHARACTERS], _CODE_CHARACTERS, placeholder=" …")
    summary = tag("summary", start, " ", tag("span", f"{len(text):,} characters", kind="dim"))
    return tag("details", summary, prose_html(clip(text, most)))


def _folded(text: str, most: int, *, code: bool) -> Html:
    def shown(some: str) -> Html:
        if code:
            return tag("code", some)
        return tag("span", some, kind="text")

    if code:
        first_lines = text[:_CODE_CHARACTERS].split("\n")[:_CODE_LINES]
    else:
        first_lines = text[:SPEECH_CHARACTERS].split("\n")[:_SPEECH_LINES]
    cut = len("\n".join(first_lines))
    if len(text) <= cut + 40:
        return shown(text)
    rest = text[cut:most]
    if len(text) > most:
        rest += "…"
    summary = tag("summary", f"{len(text) - cut:,} more characters", kind="dim")
    return join([shown(text[:cut]), tag("details", summary, shown(rest))])
