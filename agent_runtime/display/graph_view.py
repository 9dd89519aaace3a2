"""A graph as SVG, in layers from its start to its end. LangGraph's own drawing needs a web service or a script."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from agent_runtime.registry.notebook.markup import Html, dim, join, one_line, tag

_MAX_NODES = 60
_HEIGHT, _GAP, _SPACE, _MARGIN, _LANE = 28, 34, 20, 8, 14
_ENDS = {"__start__": "start", "__end__": "end"}
_INK = {"fill": "none", "stroke": "currentColor"}


class Edge(NamedTuple):
    source: str
    target: str
    conditional: bool


class _Box(NamedTuple):
    layer: int
    x: float  # Of its middle.
    width: float

    @property
    def y(self) -> float:
        return _MARGIN + self.layer * (_HEIGHT + _GAP) + _HEIGHT / 2


def edges_of(graph: Any) -> list[Edge]:
    return list(dict.fromkeys(Edge(edge.source, edge.target, edge.conditional) for edge in graph.edges))


def graph_text(graph: Any) -> list[str]:
    edges = edges_of(graph)
    targets: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for edge in edges:
        targets[edge.source].append(_label(edge.target) + ("?" if edge.conditional else ""))
    lines = [
        f"{_label(node)} -> {', '.join(after)}" if after else _label(node)
        for node, after in targets.items()
        if node != "__end__"
    ]
    return [*lines[:_MAX_NODES], f"… {len(lines) - _MAX_NODES:,} more nodes"] if len(lines) > _MAX_NODES else lines


def graph_html(graph: Any) -> Html:
    in_words = tag("details", tag("summary", "As text", kind="dim"), tag("code", join(graph_text(graph), "<br>")))
    if len(graph.nodes) > _MAX_NODES:
        return join([dim(f"{len(graph.nodes):,} nodes are too many to draw."), in_words])
    edges = edges_of(graph)
    boxes, inner = _place(_layers(list(graph.nodes), edges))
    # An edge that would cross a layer goes round the side: forward on the right, and back on the left.
    round_about = [edge for edge in edges if boxes[edge.target].layer != boxes[edge.source].layer + 1]
    round_about.sort(key=lambda edge: abs(boxes[edge.target].layer - boxes[edge.source].layer))
    direct = {edge for edge in round_about if boxes[edge.target].layer == boxes[edge.source].layer - 1}
    direct |= {edge for edge in edges if edge.source == edge.target}
    back = [edge for edge in round_about if edge not in direct and boxes[edge.target].layer <= boxes[edge.source].layer]
    forward = [edge for edge in round_about if edge not in direct and edge not in back]
    lanes = {edge: -_LANE * (at + 1.0) for at, edge in enumerate(back)} | {
        edge: inner + _LANE * (at + 1) for at, edge in enumerate(forward)
    }
    left = -_LANE * len(back) - _MARGIN - 12 * any(edge.source == edge.target for edge in edges)
    width, height = (
        inner + _LANE * len(forward) + _MARGIN - left,
        max(box.y for box in boxes.values()) + _HEIGHT / 2 + _GAP / 2,
    )
    picture = tag(
        "svg",
        *(_arrow(edge, boxes[edge.source], boxes[edge.target], lanes.get(edge)) for edge in edges),
        *(_node(name, box) for name, box in boxes.items()),
        viewBox=f"{left:g} 0 {width:g} {height:g}",
        width=f"{width:g}",
        height=f"{height:g}",
        role="img",
        aria_label="The graph. It is given as text below.",
    )
    return join([tag("div", picture), in_words])


def _layers(nodes: Sequence[str], edges: Sequence[Edge]) -> list[list[str]]:
    """Each node lies below all that lead to it, but for the edges that close a loop."""
    order: list[str] = []
    seen: set[str] = set()

    def visit(node: str) -> None:
        if node not in seen:
            seen.add(node)
            for edge in edges:
                if edge.source == node:
                    visit(edge.target)
            order.insert(0, node)

    for node in nodes:
        visit(node)
    depth: dict[str, int] = {}
    for node in order:
        above = [depth[edge.source] for edge in edges if edge.target == node and edge.source in depth]
        depth[node] = max(above, default=-1 if node == nodes[0] else 0) + 1
    layers = [[node for node in nodes if depth[node] == at] for at in range(max(depth.values()) + 1)]
    for above_layer, layer in pairwise(layers):  # Each under those that lead to it.
        pull = {
            node: [above_layer.index(e.source) for e in edges if e.target == node and e.source in above_layer]
            for node in layer
        }
        layer.sort(key={node: sum(places) / len(places) if places else 0 for node, places in pull.items()}.__getitem__)
    return layers


def _place(layers: list[list[str]]) -> tuple[dict[str, _Box], float]:
    widths = [[24 + sum(7.3 if c.isascii() else 12.5 for c in _label(node)) for node in layer] for layer in layers]
    spans = [sum(row) + _SPACE * (len(row) - 1) for row in widths]
    boxes = {}
    for at, layer in enumerate(layers):
        x = (max(spans) - spans[at]) / 2
        for node, width in zip(layer, widths[at], strict=True):
            boxes[node] = _Box(at, round(x + width / 2), round(width))
            x += width + _SPACE
    return boxes, round(max(spans))


def _node(name: str, box: _Box) -> Html:
    is_end = name in _ENDS
    shape = {"x": box.x - box.width / 2, "y": box.y - _HEIGHT / 2, "width": box.width, "height": _HEIGHT}
    look = (
        {"rx": 14, "fill": "#8882", "stroke": "#8888"}
        if is_end
        else {"rx": 6, "fill": "#2b7fff22", "stroke": "#2b7fff"}
    )
    text = {"fill": "currentColor", "font_size": 12, "font_family": "monospace", "text_anchor": "middle"}
    return join([tag("rect", **shape, **look), tag("text", _label(name), x=box.x, y=box.y + 4, **text), " "])


def _arrow(edge: Edge, source: _Box, target: _Box, lane: float | None) -> Html:
    half, bend = _HEIGHT / 2, _GAP / 2
    if edge.source == edge.target:
        way, x2, y2 = 1, source.x - source.width / 2 + 8, source.y - half
        path = f"M{x2 - 8:g} {source.y:g}c-22 0 -22 -30 -6 -30c10 0 14 4 14 16"
    elif lane is None:
        way = 1 if target.layer > source.layer else -1
        lean = max(-12, min(12, (target.x - source.x) / 2))
        aside = 0 if way > 0 else -12 if lean >= 0 else 12  # An edge back runs outside the one that it answers.
        x1, x2 = source.x + (lean if way > 0 else aside), target.x + (0 if way > 0 else aside - lean)
        y1, y2 = source.y + way * half, target.y - way * half
        path = f"M{x1:g} {y1:g}C{x1:g} {y1 + way * bend:g} {x2:g} {y2 - way * bend:g} {x2:g} {y2:g}"
    else:  # Out of the bottom and into the top, by the gaps between layers, so that it crosses no node.
        way, side = 1, 14 if lane > 0 else -14
        x1, x2, y1, y2 = source.x + side, target.x + side, source.y + half, target.y - half
        path = f"M{x1:g} {y1:g}v{bend - 6:g}H{lane:g}V{y2 - bend + 4:g}H{x2:g}V{y2:g}"
    dashes = "4 3" if edge.conditional else None
    head = tag("path", d=f"M{x2:g} {y2:g}l-4 {-7 * way}h8z", fill="currentColor")
    return tag("g", tag("path", d=path, stroke_dasharray=dashes, stroke_linejoin="round", **_INK), head, opacity=0.65)


def _label(node: str) -> str:
    return _ENDS.get(node) or one_line(node, 44)
