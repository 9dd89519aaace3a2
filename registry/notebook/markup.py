"""HTML in which text stays text. It needs no script or network, and still reads where styles are stripped."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Colours are mixed with the page's own text colour, so they suit a light theme and a dark one.
STYLE = """
.ar{--line:#8884;--soft:#8881;--hue:#888;font:13px/1.5 var(--jp-ui-font-family,system-ui),sans-serif;max-width:980px;
border:1px solid var(--line);border-radius:8px;padding:10px 14px;overflow-wrap:anywhere}
.ar.bare{border:0;padding:4px 0}
.ar .good{--hue:#16a34a}.ar .busy{--hue:#2b7fff}.ar .warn{--hue:#e08a00}.ar .bad{--hue:#ef3b3b}
.ar .tag,.ar .bar,.ar .toned{color:color-mix(in srgb,var(--hue) 70%,currentColor)}
.ar .tag{background:color-mix(in srgb,var(--hue) 16%,#0000);border-radius:9px;padding:1px 8px;font-weight:600;
font-size:12px;white-space:nowrap}
.ar .dim,.ar.ar th{opacity:.72}.ar .text{white-space:pre-wrap}.ar .title{font-size:15px}
.ar .part{margin:12px 0 2px;font-weight:600}.ar summary{cursor:pointer}
.ar .note{margin:8px 0;padding:5px 10px;border-left:3px solid var(--hue);
background:color-mix(in srgb,var(--hue) 10%,#0000)}
.ar.ar code{background:none!important;color:inherit;padding:0!important;font-size:12px;white-space:pre-wrap}
.ar.ar table{width:100%;margin:0;table-layout:auto;border-collapse:collapse;font-size:inherit;color:inherit}
.ar.ar tbody tr,.ar.ar tbody tr:nth-child(n):hover,.ar.ar tbody tr:nth-child(n){background:none}
.ar.ar thead{border:0}.ar.ar th{font-weight:500;font-size:12px;white-space:nowrap}
.ar.ar td,.ar.ar th{text-align:left;vertical-align:top;padding:4px 12px 4px 0;line-height:1.5;max-width:none}
.ar.ar td{border-top:1px solid var(--line)}.ar.ar .tight{width:1%;white-space:nowrap}
.ar.ar .tight code{white-space:pre}.ar.ar .half{width:50%}
.ar.ar .half+.half{border-left:1px solid var(--line);padding-left:12px}.ar.ar td.note{padding-left:10px}
.ar.ar .bar code{white-space:pre;font-size:10px}
.ar .bar i{color:#0000;font-style:normal}.ar .bar b{background:currentColor;border-radius:2px;font-weight:400}
.ar.ar img{max-width:min(100%,480px);display:block;margin:4px 0}.ar.ar svg{max-width:100%;height:auto}
""".replace("\n", "")


class Html(str):
    """Markup. Any other text is escaped on its way in."""


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`kind` stands for `class`, and an underscore in another attribute's name for a hyphen.

    An attribute that is None or empty is left out. `Html()` keeps an empty one.
    """
    given = "".join(
        f' {"class" if key == "kind" else key.replace("_", "-")}="{html.escape(visible(str(value)))}"'
        for key, value in attributes.items()
        if value not in (None, "") or isinstance(value, Html)
    )
    return Html(f"<{name}{given}>" if name in ("br", "img", "input") else f"<{name}{given}>{join(children)}</{name}>")


def join(parts: Iterable[object], separator: str = "") -> Html:
    """Parts that are None or empty are left out."""
    kept = (
        part if isinstance(part, Html) else html.escape(visible(str(part))) for part in parts if part not in (None, "")
    )
    return Html(separator.join(kept))


def card(*children: object) -> Html:
    """One whole display. The last two classes keep a notebook from reading two dollar signs as mathematics."""
    return join([Html(f"<style>{STYLE}</style>"), tag("div", *children, kind="ar tex2jax_ignore mathjax_ignore")])


def bare(*children: object) -> Html:
    """A display with no frame, such as one line, or a part of a widget."""
    return join([Html(f"<style>{STYLE}</style>"), tag("div", *children, kind="ar bare tex2jax_ignore mathjax_ignore")])


def title(text: str, *beside: object) -> Html:
    return tag("div", join([tag("b", clip(text, 256), kind="title"), *beside], " "))


def part(text: str) -> Html:
    return tag("div", tag("b", text), kind="part")


def dim(*facts: object) -> Html:
    return tag("div", join(facts, " · "), kind="dim")


def badge(text: str, tone: str = "") -> Html:
    return tag("span", text, kind=f"tag {tone}".strip())


def table(titles: Sequence[str], rows: Iterable[Html]) -> Html:
    head = tag("thead", tag("tr", *(tag("th", tag("div", text, align="left")) for text in titles))) if titles else None
    return tag("table", head, tag("tbody", *rows))


def cell(*children: object, **attributes: object) -> Html:
    # Without our styles, as in a notebook that is not trusted yet, Jupyter would set it to the right.
    return tag("td", tag("div", *children, align="left"), **attributes)


def row(*cells: object, tight: Sequence[int] = ()) -> Html:
    """`tight` numbers the cells that take only the room that they need."""
    return tag("tr", *(cell(one, kind="tight" if at in tight else None) for at, one in enumerate(cells)))


def wide_row(columns: int, *children: object, kind: str = "dim") -> Html:
    return tag("tr", cell(*children, colspan=columns, kind=kind))


def visible(text: str) -> str:
    """Control characters, and those that reorder what is shown, as their escapes."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… ({len(text):,} characters)"


def one_line(text: str, most: int) -> str:
    line = " ".join(visible(text[: 4 * most]).split())
    return line if len(line) <= most and len(text) <= 4 * most else f"{line[: most - 1]}…"


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain)
    except (TypeError, ValueError, RecursionError):
        return repr(value)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def _plain(value: Any) -> Any:
    return value.model_dump() if hasattr(value, "model_dump") else str(value)
