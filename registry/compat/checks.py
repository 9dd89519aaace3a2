"""Reaching another library's private side, and failing at start-up if it has changed.

A hook that was skipped silently could pay twice, so every one is looked up here.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from importlib import import_module, metadata
from types import CodeType
from typing import Any

_PROJECT = "durable-agent-runtime"


class UnsupportedVersion(RuntimeError):
    """Not an `AttributeError` or `ImportError`, which Python would turn into "cannot import name"."""


def need(module: str, path: str, *, takes: Sequence[str] = ()) -> Any:
    """What `path` names in the module. `takes` lists parameters that it must have."""
    try:
        found: Any = import_module(module)
        for name in path.split("."):
            found = getattr(found, name)
    except (ImportError, AttributeError):
        raise unsupported(module, f"{module}.{path} is missing") from None
    for name in takes:
        if name not in inspect.signature(found).parameters:
            raise unsupported(module, f"{module}.{path} has no parameter {name!r}")
    return found


def need_use(module: str, path: str, name: str) -> None:
    """A hook can outlive its use, so the code that we expect to reach it must still mention it."""
    if not _mentions(inspect.unwrap(need(module, path)).__code__, name):
        raise unsupported(module, f"{module}.{path} no longer uses {name}")


def patch(owner: object, name: str, replacement: Callable[..., Any]) -> None:
    """The replacement shows the original's signature, so the checks still pass if this package is imported again."""
    setattr(owner, name, functools.wraps(getattr(owner, name))(replacement))


def unsupported(module: str, what: str) -> UnsupportedVersion:
    family = module.partition(".")[0].partition("_")[0]
    wanted = [line for line in metadata.requires(_PROJECT) or () if line.startswith(family) and ";" not in line]
    ranges = " ".join(f'"{line}"' for line in wanted) or family
    return UnsupportedVersion(
        f"agent-runtime cannot keep its promises with the installed {family}: {what}. "
        f"In agent-runtime's source folder, install the tested versions: pip install -c constraints.txt {ranges}"
    )


def _mentions(code: CodeType, name: str) -> bool:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return name in code.co_names or any(_mentions(one, name) for one in inner)
