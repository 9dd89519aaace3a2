"""Loading what a command names, and making it ready to run."""

import gc
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from agent_runtime import Agent, Workflow
from agent_runtime.agent import direct_tools
from agent_runtime.app_loading import PRESETS, Loader, Served, loading_only, split
from agent_runtime.cli import exporting, output
from agent_runtime.cli.options import WrongUse, parse_json
from agent_runtime.projects import config as projects
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.tools import unset_environment
from agent_runtime.workers.job import apps_of


def load_all(loader: Loader, references: list[str]) -> list[Served]:
    served = [one for reference in references for one in loader.served(reference)]
    for app in apps_of(served):
        _ready(app, runs_tools=True)
    # A collection holds up every stream. So it leaves out all that is loaded by now, and comes less often.
    gc.freeze()
    gc.set_threshold(50_000)
    return served


def load(reference: str, db: str | None, *, runs_tools: bool = True) -> Agent | Workflow:
    return _ready(Loader(db).app(reference), runs_tools=runs_tools)


def _ready(app: Agent | Workflow, *, runs_tools: bool) -> Agent | Workflow:
    exporting.set_up(app.name)
    if runs_tools and isinstance(app, Agent):
        warn_of_unset(app.tools)
    return app


def warn_of_unset(tools: ToolRegistry) -> None:
    """Now, and not only when a call fails, which may be after someone has approved it."""
    for name, users in sorted(unset_environment(tools).items()):
        named = ", ".join(users[:3])
        if len(users) > 3:
            named += f" and {len(users) - 3} more"
        output.note(f"${name} is not set, so calls of {named} will fail.", "yellow")


def from_anywhere(reference: str) -> str:
    is_a_file = Path(split(reference)[0]).is_file()
    return os.path.abspath(reference) if is_a_file else reference


def input_for(app: Agent | Workflow, message: str | None) -> Any:
    if message is None or isinstance(app, Agent):
        return message
    if message.lstrip().startswith("{"):
        return parse_json(message, "The input state")
    if message.lstrip().startswith("["):
        with suppress(ValueError):
            return json.loads(message)
    return message


def function(loader: Loader, reference: str, app: str) -> Callable[..., Any]:
    """`file.py:name`, `module:name`, or a name in the app's own file."""
    where, name = split(reference)
    if not name:
        where, name = split(app)[0], reference
        if where.lower().endswith(PRESETS) or not name.isidentifier():
            raise WrongUse(
                f"Name the function with its file, as in checks.py:{name if name.isidentifier() else 'NAME'}."
            )
    found: Callable[..., Any] = loader.value(where, name)
    if not callable(found):
        raise WrongUse(f"{name} in {where} is not a function.")
    return found


@contextmanager
def only_to_look(db: str | None) -> Iterator[Loader]:
    """An app that is loaded in here defines no schedule, and what it prints goes to standard error."""
    with redirect_stdout(sys.stderr), loading_only():
        yield Loader(db)


def load_tools(source: str) -> ToolRegistry:
    """The tools of a file or folder, or of the object that `file.py:name` or `module:name` names."""
    where, name = split(source)
    if not name or Path(source).exists():
        return ToolRegistry(Path(source))
    if projects.is_one(where):
        raise WrongUse(f"{where} names graphs, and no tools. Name a registry or an Agent, as in file.py:tools.")
    found = Loader().value(where, name)
    if isinstance(found, Agent):
        return direct_tools(found)
    return ToolRegistry(found)
