"""A model's Markdown as HTML. It can bring no markup of its own, and make the reader's browser fetch nothing."""

from functools import cache
from typing import TYPE_CHECKING, Any

from agent_runtime.registry.notebook.markup import Html, tag, visible

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def prose_html(text: str) -> Html:
    return tag("div", Html(_parser().render(visible(text))), kind="prose")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class WebLinksOnly(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.lower().startswith(("https://", "http://", "mailto:"))

    def open_link(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> Any:
        tokens[at].attrs |= {"target": "_blank", "rel": "noopener noreferrer", "title": tokens[at].attrs["href"]}
        return renderer.renderToken(tokens, at, options, env)

    parser = WebLinksOnly("commonmark", {"html": False, "breaks": True, "xhtmlOut": False})
    parser.enable(["table", "strikethrough"]).disable("image")
    parser.add_render_rule("link_open", open_link)
    for cell in ("th_open", "td_open"):  # A style attribute is against the console's content security policy.
        parser.add_render_rule(cell, lambda renderer, tokens, at, options, env: f"<{tokens[at].tag}>")
    return parser
