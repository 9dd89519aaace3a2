"""How a thread's checkpoints depend on each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from agent_runtime.checkpointers.graph.checkpoints import contents
from agent_runtime.checkpointers.maintenance.bundles import Row


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    row: Row
    metadata: dict[str, Any]
    saved_at: str
    unstored: set[str]  # Channels that have been written to, and have no value here.

    @property
    def place(self) -> tuple[str, str]:
        return self.row["ns"], self.row["checkpoint_id"]

    @property
    def root(self) -> str | None:
        """For a subgraph's checkpoint, the root graph's checkpoint under which it was made."""
        if not self.row["ns"]:
            return None
        parents: dict[str, str] = self.metadata.get("parents") or {}
        return parents.get("")


class Lineage:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.nodes: list[Node] = []  # Oldest first.
        for row in rows:
            fields, metadata, channels = contents(row["data"])
            unstored = fields.get("channel_versions", {}).keys() - channels.keys()
            self.nodes.append(Node(row, metadata, fields.get("ts", ""), unstored))
        self.by_place = {node.place: node for node in self.nodes}
        self._deltas = {
            name for node in self.nodes for name in node.metadata.get("counters_since_delta_snapshot") or ()
        }

    def parent(self, node: Node) -> Node | None:
        return self.by_place.get((node.row["ns"], node.row["parent_id"]))

    def newest(self, count: int) -> set[Node]:
        """The last `count` of each namespace, but none of a subgraph's call whose step is not among them."""
        by_namespace: dict[str, list[Node]] = {}
        for node in self.nodes:
            by_namespace.setdefault(node.row["ns"], []).append(node)
        roots = by_namespace.get("", [])[-count:]
        ids = {root.place[1] for root in roots}

        def stays(ns: str, last: Node) -> bool:
            if ":" not in ns or last.root is None or not roots:
                return True
            if self._has_root(last):
                return last.root in ids
            return bool(last.row["seq"] > roots[0].row["seq"])

        kept: set[Node] = set()
        for ns, nodes in by_namespace.items():
            if stays(ns, nodes[-1]):
                kept.update(nodes[-count:])
            # A subgraph that remembers from call to call must stand, at each of these, where it stood then.
            if ns and ":" not in ns and nodes[-1].root:
                for root in roots:
                    earlier = [node for node in nodes if node.row["seq"] < root.row["seq"]]
                    kept.update(earlier[-1:])
        return kept

    def leading_to(self, at: Node) -> set[Node]:
        """A root checkpoint, its ancestors, and what their subgraphs had saved before it."""
        line = [at]
        while (parent := self.parent(line[-1])) is not None and len(line) <= len(self.nodes):
            line.append(parent)
        passed = {node.place[1] for node in line[1:]}

        def came_before(node: Node) -> bool:
            if self._has_root(node):
                return node.root in passed
            return bool(node.row["seq"] < at.row["seq"])

        return set(line) | {node for node in self.nodes if node.row["ns"] and came_before(node)}

    def with_needs(self, kept: set[Node]) -> set[Node]:
        """A DeltaChannel's value is rebuilt from its last snapshot and the writes since, so those ancestors stay."""
        seen: set[tuple[Node, str]] = set()
        for node in kept:
            for channel in node.unstored & self._deltas:
                at: Node | None = node
                while at is not None and (at, channel) not in seen:
                    seen.add((at, channel))
                    if channel not in at.unstored and not self._counts(at, channel):
                        break
                    at = self.parent(at)
        return kept | {node for node, _ in seen}

    def _has_root(self, node: Node) -> bool:
        return ("", node.root) in self.by_place

    def _counts(self, node: Node, channel: str) -> bool:
        return channel in (node.metadata.get("counters_since_delta_snapshot") or ())
