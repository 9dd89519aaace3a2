"""Draws the tables of states. `python -m tests.project.states` writes the drawings into the manual."""

import re

from agent_runtime.checkpointers.runs.states import MAY_START, OPEN, CallMove, RunMove
from tests.support.processes import ROOT

PAGE = ROOT / "docs/reference/states.md"
_DRAWING = re.compile(r"```mermaid\n.*?```", re.S)


def _arrows(moves, groups):
    for move in moves:
        left, sources = set(move.sources), []
        for name, members in groups.items():
            if members <= left:
                left -= members
                sources.append(name)
        for source in [*sources, *sorted(state.name for state in left)]:
            yield f"{source} -- {move.name.lower()} --> {move.target.name}"


def _drawing(*lines):
    return "\n".join(["```mermaid", "flowchart LR", *(f"  {line}" for line in lines), "```"])


def redrawn():
    def names(states):
        return sorted(state.name for state in states)

    boxes = [
        "subgraph Open",
        'subgraph MayStart["May start"]',
        *names(MAY_START),
        "end",
        *names(OPEN - MAY_START),
        "end",
    ]
    drawings = [
        _drawing(*boxes, *_arrows(CallMove, {"Open": OPEN, "MayStart": MAY_START})),
        _drawing(*_arrows(RunMove, {})),
    ]
    return _DRAWING.sub(lambda _: drawings.pop(0), PAGE.read_text())


if __name__ == "__main__":
    PAGE.write_text(redrawn())
