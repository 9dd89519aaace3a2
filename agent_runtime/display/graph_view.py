"""A graph as SVG, in layers from its start to its end. LangGraph's own drawing needs a web service or a script."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from agent_runtime.registry.notebook.markup import Html, dim, join, one_line, tag

_MAX_NODES = 60
_HEIGHT = 28  # Of a node.
_GAP = 34  # Between layers.
_SPACE = 20  # Between the nodes of a layer.
_MARGIN = 8
_LANE = 14  # Between the edges that go round the side.
_DOWN, _UP = 1, -1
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


class _Route(NamedTuple):
    path: str
    tip_x: float
    tip_y: float
    way: int  # Where its head points: _DOWN or _UP.


def edges_of(graph: Any) -> list[Edge]:
    return list(dict.fromkeys(Edge(edge.source, edge.target, edge.conditional) for edge in graph.edges))


def graph_text(graph: Any) -> list[str]:
    edges = edges_of(graph)
    targets: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for edge in edges:
        target = _label(edge.target)
        if edge.conditional:
            target += "?"
        targets[edge.source].append(target)
    lines = []
    for node, after in targets.items():
        if node == "__end__":
            continue
        line = _label(node)
        if after:
            line += f" -> {', '.join(after)}"
        lines.append(line)
    if len(lines) > _MAX_NODES:
        return [*lines[:_MAX_NODES], f"… {len(lines) - _MAX_NODES:,} more nodes"]
    return lines


def graph_html(graph: Any) -> Html:
    in_words = tag("details", tag("summary", "As text", kind="dim"), tag("code", join(graph_text(graph), "<br>")))
    if len(graph.nodes) > _MAX_NODES:
        return join([dim(f"{len(graph.nodes):,} nodes are too many to draw."), in_words])
    edges = edges_of(graph)
    boxes, inner = _place(_layers(list(graph.nodes), edges))
    back, forward = _round_the_side(edges, boxes)
    lanes: dict[Edge, float] = {}
    for number, edge in enumerate(back, 1):
        lanes[edge] = -_LANE * number
    for number, edge in enumerate(forward, 1):
        lanes[edge] = inner + _LANE * number
    left = -_LANE * len(back) - _MARGIN
    if any(edge.source == edge.target for edge in edges):
        left -= 12  # Room for the loop.
    width = inner + _LANE * len(forward) + _MARGIN - left
    height = max(box.y for box in boxes.values()) + _HEIGHT / 2 + _GAP / 2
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


def _round_the_side(edges: Sequence[Edge], boxes: dict[str, _Box]) -> tuple[list[Edge], list[Edge]]:
    """The edges that would cross a layer, shortest first: back, for the left side, and forward, for the right."""

    def layers_down(edge: Edge) -> int:
        return boxes[edge.target].layer - boxes[edge.source].layer

    crossing = [edge for edge in edges if abs(layers_down(edge)) != 1 and edge.source != edge.target]
    crossing.sort(key=lambda edge: abs(layers_down(edge)))
    back = [edge for edge in crossing if layers_down(edge) <= 0]
    forward = [edge for edge in crossing if layers_down(edge) > 0]
    return back, forward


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
        if above:
            depth[node] = max(above) + 1
        elif node == nodes[0]:
            depth[node] = 0
        else:
            depth[node] = 1
    layers = [[node for node in nodes if depth[node] == at] for at in range(max(depth.values()) + 1)]
    for above_layer, layer in pairwise(layers):
        layer.sort(key=partial(_place_under, above_layer, edges))
    return layers


def _place_under(above: list[str], edges: Sequence[Edge], node: str) -> float:
    """The mean place, in the layer above, of the nodes that lead to this one."""
    places = [above.index(edge.source) for edge in edges if edge.target == node and edge.source in above]
    if not places:
        return 0
    return sum(places) / len(places)


def _place(layers: list[list[str]]) -> tuple[dict[str, _Box], float]:
    widths = [[_node_width(node) for node in layer] for layer in layers]
    spans = [sum(row) + _SPACE * (len(row) - 1) for row in widths]
    boxes = {}
    for at, layer in enumerate(layers):
        x = (max(spans) - spans[at]) / 2
        for node, width in zip(layer, widths[at], strict=True):
            boxes[node] = _Box(at, round(x + width / 2), round(width))
            x += width + _SPACE
    return boxes, round(max(spans))


def _node_width(node: str) -> float:
    return 24 + sum(map(_character_width, _label(node)))


def _character_width(character: str) -> float:
    return 7.3 if character.isascii() else 12.5


def _node(name: str, box: _Box) -> Html:
    shape = {"x": box.x - box.width / 2, "y": box.y - _HEIGHT / 2, "width": box.width, "height": _HEIGHT}
    if name in _ENDS:
        look = {"rx": 14, "fill": "#8882", "stroke": "#8888"}
    else:
        look = {"rx": 6, "fill": "#2b7fff22", "stroke": "#2b7fff"}
    text = {"fill": "currentColor", "font_size": 12, "font_family": "monospace", "text_anchor": "middle"}
    return join([tag("rect", **shape, **look), tag("text", _label(name), x=box.x, y=box.y + 4, **text), " "])


def _arrow(edge: Edge, source: _Box, target: _Box, lane: float | None) -> Html:
    if edge.source == edge.target:
        route = _loop(source)
    elif lane is None:
        route = _curve(source, target)
    else:
        route = _by_lane(source, target, lane)
    dashes = "4 3" if edge.conditional else None
    line = tag("path", d=route.path, stroke_dasharray=dashes, stroke_linejoin="round", **_INK)
    head = tag("path", d=f"M{route.tip_x:g} {route.tip_y:g}l-4 {-7 * route.way}h8z", fill="currentColor")
    return tag("g", line, head, opacity=0.65)


def _loop(box: _Box) -> _Route:
    tip_x = box.x - box.width / 2 + 8
    path = f"M{tip_x - 8:g} {box.y:g}c-22 0 -22 -30 -6 -30c10 0 14 4 14 16"
    return _Route(path, tip_x, box.y - _HEIGHT / 2, _DOWN)


def _curve(source: _Box, target: _Box) -> _Route:
    """To the layer below, or the one above."""
    lean = max(-12, min(12, (target.x - source.x) / 2))
    if target.layer > source.layer:
        way = _DOWN
        x1, x2 = source.x + lean, target.x
    else:
        way = _UP
        aside = -12 if lean >= 0 else 12  # An edge back runs outside the one that it answers.
        x1, x2 = source.x + aside, target.x + aside - lean
    y1, y2 = source.y + way * _HEIGHT / 2, target.y - way * _HEIGHT / 2
    bend = way * _GAP / 2
    return _Route(f"M{x1:g} {y1:g}C{x1:g} {y1 + bend:g} {x2:g} {y2 - bend:g} {x2:g} {y2:g}", x2, y2, way)


def _by_lane(source: _Box, target: _Box, lane: float) -> _Route:
    """Out of the bottom and into the top, by the gaps between layers, so that it crosses no node."""
    side = 14 if lane > 0 else -14
    x1, y1 = source.x + side, source.y + _HEIGHT / 2
    x2, y2 = target.x + side, target.y - _HEIGHT / 2
    bend = _GAP / 2
    return _Route(f"M{x1:g} {y1:g}v{bend - 6:g}H{lane:g}V{y2 - bend + 4:g}H{x2:g}V{y2:g}", x2, y2, _DOWN)


def _label(node: str) -> str:
    return _ENDS.get(node) or one_line(node, 44)
