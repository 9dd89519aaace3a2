"""The current matplotlib figure, for a model to see."""

import base64
import io
import sys
from typing import Any

from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.notebook import kernel
from agent_runtime.registry.toolkits.workspace_data import Data, is_a

_MAX_PIXELS = 900  # Along the longer side.

_last_shown: list[Any] = []


class Figures:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._data = Data(namespace)
        shell = kernel.shell()
        self._is_the_notebook = kernel.in_notebook() and shell.user_ns is namespace
        if self._is_the_notebook:
            _note_figures_shown(shell)

    def see_figure(self, name: str | None = None) -> list[dict[str, Any]]:
        """See the current matplotlib figure.

        Args:
            name: A variable that holds a figure or axes, to see that one instead.
        """
        if name is None:
            figure = self._current()
            if figure is None:
                raise ToolError("No figure has been drawn yet.")
        else:
            figure = _figure_of(self._data.find(name))
            if figure is None:
                raise ToolError(f"{name} is not a figure or axes.")
        image = io.BytesIO()
        figure.savefig(
            image, format="png", dpi=min(100, _MAX_PIXELS / max(figure.get_size_inches())), bbox_inches="tight"
        )
        return [
            {"type": "text", "text": _in_words(figure)},
            {"type": "image", "mime_type": "image/png", "base64": base64.b64encode(image.getvalue()).decode()},
        ]

    def _current(self) -> Any:
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and pyplot.get_fignums():
            return pyplot.gcf()
        if self._is_the_notebook and _last_shown:
            return _last_shown[0]
        return next(filter(None, map(_figure_of, reversed(self._data.variables().values()))), None)


def _note_figures_shown(shell: Any) -> None:
    """A notebook closes each figure once it has shown it, so a formatter that adds nothing keeps the last."""

    def note(figure: Any) -> None:
        _last_shown[:] = [figure]

    shell.display_formatter.mimebundle_formatter.for_type_by_name("matplotlib.figure", "Figure", note)
    module = sys.modules.get("matplotlib.figure")
    if module:
        shell.display_formatter.mimebundle_formatter.for_type(module.Figure, note)


def _figure_of(value: Any) -> Any:
    if is_a(value, "matplotlib.figure", "Figure"):
        return value
    if is_a(value, "matplotlib.axes", "Axes"):
        return value.figure.figure
    return None


def _in_words(figure: Any) -> str:
    """For a model that is not sent the image."""
    plots = "plot" if len(figure.axes) == 1 else "plots"
    lines = [f"A figure with {len(figure.axes)} {plots}. {figure.get_suptitle()}".strip()]
    for axes in figure.axes[:12]:
        facts = []
        if axes.get_title():
            facts.append(f"title {axes.get_title()!r}")
        for letter, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            ticks = [tick.get_text() for tick in axis.get_ticklabels()]
            facts.append(f"{letter} axis {axis.get_label_text()!r} ({', '.join(ticks[:20])})")
        facts += [
            f"bars of {', '.join(f'{value:g}' for value in bars.datavalues[:20])}"
            for bars in axes.containers
            if getattr(bars, "datavalues", None) is not None
        ]
        facts += [f"a line of {len(line.get_ydata())} points" for line in axes.lines[:10]]
        lines.append("; ".join(facts))
    return "\n".join(lines)
