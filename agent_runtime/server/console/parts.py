"""What the console's pages are built from. The script knows only their `data-` attributes."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from agent_runtime.display.data import plain
from agent_runtime.registry.notebook.markup import Html, join, tag, visible


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    section: str  # The one to mark in the menu.
    html: Html
    follow: str | None = None  # The events that make it out of date.
    is_read_from_end: bool = False


def address(name: str, /, **query: object) -> str:
    given = urlencode({key: value for key, value in query.items() if value is not None}, errors="surrogatepass")
    if not given:
        return name
    return f"{name}?{given}"


def link(text: object, page: str, /, *, kind: str = "", **query: object) -> Html:
    return tag("a", text, href=f"#{address(page, **query)}", kind=kind)


def form(action: str, *children: object, kind: str = "", key: str | None = None) -> Html:
    """The script posts its fields to `action`, and puts what comes back in its output."""
    return tag("form", *children, tag("output", role="status"), data_post=action, data_key=key, kind=kind)


def button(label: str, tone: str = "", **attributes: object) -> Html:
    return tag("button", label, kind=tone, **attributes)


def labelled(label: object, control: Html, hint: object = None) -> Html:
    below = tag("small", hint) if hint else None
    return tag("label", tag("span", label), control, below)


def empty(heading: str, *text: object) -> Html:
    return tag("div", tag("p", tag("b", heading)), tag("p", *text), kind="empty")


def section(heading: str, *children: object) -> Html:
    return tag("section", tag("h2", heading), *children, data_key=heading)


def when(moment: datetime) -> Html:
    """The script puts it into the reader's own time."""
    return tag("time", f"{moment:%Y-%m-%d %H:%M} UTC", datetime=moment.isoformat())


def pretty(value: Any) -> str:
    """JSON that still means the same after it has been shown, edited and sent back."""
    text = json.dumps(plain(value), indent=2, ensure_ascii=False)
    if visible(text) == text:
        return text
    return json.dumps(plain(value), indent=2)


def heading(text: object, *beside: object) -> Html:
    return tag("div", join([tag("h1", text, tabindex=-1), *beside], " "), kind="heading")
