"""One thing that was said or done in a run, as HTML."""

import re
from typing import Any

from agent_runtime.display.story import TONES, Item, arguments, is_blocks, text_of
from agent_runtime.registry.notebook.markup import Html, badge, clip, dim, join, tag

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


def item_html(item: Item, *, images: bool = False, most: int = MAX_CHARACTERS) -> Html:
    pictures = []
    if images:
        pictures = images_in(item.content)[:MAX_IMAGES]
    if item.who == "tool":
        return join([*_call_parts(item, most), *pictures])
    return join([_folded(text_of(item.content), most, code=item.who in ("input", "output")), *pictures])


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
    if item.call and item.call.attempts > 1:
        head.append(badge(f"{item.call.attempts} attempts", "warn"))

    parts = [tag("div", join(head, " "))]
    if item.call and item.call.asked_args is not None:
        asked = tag("code", clip(arguments(item.call.asked_args), MAX_CHARACTERS))
        parts.append(dim(join(["Edited by a person. Asked for: ", asked])))
    for value in list(multiline.values())[:2]:
        parts.append(tag("div", _folded(value, most, code=True), kind="note"))
    outcome = text_of(item.content)
    if outcome:
        parts.append(tag("div", _folded(outcome, most, code=item.status == "completed"), kind="dim"))
    return parts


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
