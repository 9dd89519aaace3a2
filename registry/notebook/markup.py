"""HTML in which text stays text. It needs no script or network, and still reads where styles are stripped."""

import json
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

from markupsafe import Markup

_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Each display carries the styles, so they go without their comments and spaces.
STYLE = re.sub(r"/\*.*?\*/|\s*([{}:;,])\s*|\n", r"\1", files(__package__).joinpath("display.css").read_text("utf-8"))

Html = Markup  # Any other text is escaped on its way in.


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`kind` stands for `class`, and an underscore in another attribute's name for a hyphen.

    An attribute that is None or empty is left out. `Html()` keeps an empty one.
    """
    given = Html().join(
        Html(' {}="{}"').format(_attribute_name(key), visible(str(value)))
        for key, value in attributes.items()
        if value not in (None, "") or isinstance(value, Html)
    )
    if name in ("br", "img", "input"):
        return Html("<{}{}>").format(name, given)
    return Html("<{0}{1}>{2}</{0}>").format(name, given, join(children))


def _attribute_name(key: str) -> str:
    if key == "kind":
        return "class"
    return key.replace("_", "-")


def join(parts: Iterable[object], separator: str = "") -> Html:
    """Parts that are None or empty are left out."""
    return Html(separator).join(_showable(part) for part in parts if part not in (None, ""))


def _showable(part: object) -> str:
    if isinstance(part, Html):
        return part
    return visible(str(part))


def card(*children: object) -> str:
    """One whole display."""
    return _whole("ar", children)


def bare(*children: object) -> str:
    """A display with no frame, such as one line, or a part of a widget."""
    return _whole("ar bare", children)


def _whole(kind: str, children: Sequence[object]) -> str:
    """Plain text, since `Html` would escape whatever a user adds to it.

    The last two classes keep a notebook from reading two dollar signs as mathematics.
    """
    body = tag("div", *children, kind=f"{kind} tex2jax_ignore mathjax_ignore")
    return f"<style>{STYLE}</style>{body}"


def title(text: str, *beside: object) -> Html:
    return tag("div", join([tag("b", clip(text, 256), kind="title"), *beside], " "))


def part(text: str) -> Html:
    return tag("div", tag("b", text), kind="part")


def dim(*facts: object) -> Html:
    return tag("div", join(facts, " · "), kind="dim")


def badge(text: str, tone: str = "") -> Html:
    return tag("span", text, kind=f"tag {tone}".strip())


def table(titles: Sequence[str], rows: Iterable[Html]) -> Html:
    head = None
    if titles:
        headings = [tag("th", tag("div", text, align="left")) for text in titles]
        head = tag("thead", tag("tr", *headings))
    return tag("table", head, tag("tbody", *rows))


def cell(*children: object, **attributes: object) -> Html:
    # Without our styles, as in a notebook that is not trusted yet, Jupyter would set it to the right.
    return tag("td", tag("div", *children, align="left"), **attributes)


def row(*cells: object, tight: Sequence[int] = ()) -> Html:
    """`tight` numbers the cells that take only the room that they need."""
    shown = []
    for at, content in enumerate(cells):
        kind = "tight" if at in tight else None
        shown.append(cell(content, kind=kind))
    return tag("tr", *shown)


def wide_row(columns: int, *children: object, kind: str = "dim") -> Html:
    return tag("tr", cell(*children, colspan=columns, kind=kind))


def visible(text: str) -> str:
    """Control characters, and those that reorder what is shown, as their escapes."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]}… ({len(text):,} characters)"


def one_line(text: str, most: int) -> str:
    line = " ".join(visible(text[: 4 * most]).split())
    if len(line) <= most and len(text) <= 4 * most:
        return line
    return f"{line[: most - 1]}…"


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain)
    except (TypeError, ValueError, RecursionError):
        return repr(value)


def count(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump()
    return str(value)
