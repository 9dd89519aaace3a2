"""Whether the program runs in IPython or a notebook. Nothing is imported to find out."""

import sys
from importlib import import_module
from typing import Any


def shell() -> Any:
    """IPython's shell, or None."""
    get = getattr(sys.modules.get("IPython"), "get_ipython", None)
    return get() if get else None


def in_notebook() -> bool:
    return getattr(shell(), "kernel", None) is not None


def cell_run() -> object:
    """Something that is new each time a cell is run, and None outside one."""
    return getattr(getattr(shell(), "displayhook", None), "exec_result", None)


def widgets() -> Any:
    try:
        return import_module("ipywidgets")
    except ImportError:
        raise ImportError(
            'Buttons and forms need the "notebooks" extra. '
            'In agent-runtime\'s source folder, run: pip install ".[notebooks]"'
        ) from None


def described(widget: Any, text: str) -> Any:
    """Give a widget the words that stand in for it where there is no kernel, as on a code host."""
    bundle = widget._repr_mimebundle_
    widget._repr_mimebundle_ = lambda **options: bundle(**options) | {"text/plain": text}
    return widget
