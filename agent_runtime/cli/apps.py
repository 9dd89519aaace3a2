"""Finding the agent or workflow that APP names."""

import importlib.util
import os
import sys
import traceback
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from agent_runtime import Agent, Workflow
from agent_runtime.agent import direct_tools
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.cli import exporting, output
from agent_runtime.cli.options import WrongUse
from agent_runtime.interface.graph import DurableGraph, app_of
from agent_runtime.registry import DefinitionError, ToolRegistry
from agent_runtime.registry.tools import unset_environment
from agent_runtime.workers.job import check_names

_PRESETS = (".yaml", ".yml", ".json", ".toml")


def load_all(references: list[str], db: str | None) -> list[Agent | Workflow]:
    """A file that holds several of them is run once."""
    modules: dict[str, ModuleType] = {}
    loaded = [_ready(_load(reference, db, modules), runs_tools=True) for reference in references]
    check_names(loaded)
    return loaded


def load(reference: str, db: str | None, *, runs_tools: bool = True) -> Agent | Workflow:
    """`--db` wins over the database that the app names."""
    return _ready(_load(reference, db, {}), runs_tools=runs_tools)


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


def _load(reference: str, db: str | None, modules: dict[str, ModuleType]) -> Agent | Workflow:
    if db is not None:
        os.environ["AGENT_RUNTIME_DB"] = db  # For any other agent that the app makes.
    checkpointer = open_checkpointer(db)
    if reference.lower().endswith(_PRESETS):
        return Agent.from_preset(reference, checkpointer=checkpointer)
    where, name = _split(reference)
    module = modules[where] = modules.get(where) or _run(where, checkpointer)
    if name:
        found = _named(module, name, where)
    else:
        found = _only(module, where)
    if isinstance(found, DurableGraph):
        found = app_of(found)
    app = found if isinstance(found, Agent | Workflow) else Workflow(found)
    if db is not None:
        app.checkpointer = checkpointer
    return app


def load_tools(source: str) -> ToolRegistry:
    """The tools of a file or folder, or of the object that `file.py:name` or `module:name` names."""
    where, name = _split(source)
    if not name or Path(source).exists():
        return ToolRegistry(Path(source))
    module = _run(where, open_checkpointer())
    if not hasattr(module, name):
        raise WrongUse(f"{where} has nothing named {name!r}.")
    found = getattr(module, name)
    if isinstance(found, Agent):
        return direct_tools(found)
    return ToolRegistry(found)


def _split(reference: str) -> tuple[str, str]:
    where, _, name = reference.rpartition(":")
    if where and name.isidentifier():
        return where, name
    return reference, ""


def _run(where: str, checkpointer: object) -> ModuleType:
    if where.endswith(".py"):
        kind = "file"
        sys.path.insert(0, str(Path(where).resolve().parent))
        spec = _file_spec(where)
    else:
        kind = "module"
        sys.path.insert(0, os.getcwd())
        spec = _module_spec(where)
    if spec is None or spec.loader is None:
        raise WrongUse(f"There is no {kind} {where}. APP is file.py[:name], module:name or a preset.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    vars(module)["checkpointer"] = checkpointer
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        if os.environ.get("AGENT_RUNTIME_DEBUG") or isinstance(error, StorageError):
            raise
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == spec.origin]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        place = f"{where}, line {line}"
        if isinstance(error, DefinitionError):
            raise DefinitionError(f"{place}: {error}") from error
        raise WrongUse(f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}") from error
    return module


def _file_spec(path: str) -> ModuleSpec | None:
    if not Path(path).is_file():
        return None
    name = Path(path).stem
    if name in sys.modules:
        name += "_app"
    return importlib.util.spec_from_file_location(name, path)


def _module_spec(name: str) -> ModuleSpec | None:
    if not all(part.isidentifier() for part in name.split(".")):
        return None
    try:
        return importlib.util.find_spec(name)
    except ModuleNotFoundError:
        return None


def _named(module: ModuleType, name: str, where: str) -> Any:
    found = getattr(module, name, None)
    if not isinstance(found, Agent | Workflow | StateGraph | Pregel):
        has = ", ".join(_of_kind(module, Agent | Workflow | StateGraph | Pregel)) or "none"
        raise WrongUse(f"{where} has no Agent, Workflow or graph named {name!r}. It has: {has}.")
    return found


def _only(module: ModuleType, where: str) -> Any:
    found = _of_kind(module, Agent | Workflow) or _of_kind(module, DurableGraph)
    found = found or _of_kind(module, Pregel) or _of_kind(module, StateGraph)
    if len({id(app) for app in found.values()}) == 1:
        return next(iter(found.values()))
    for usual in ("app", "agent", "workflow"):
        if usual in found:
            return found[usual]
    if found:
        raise WrongUse(f"{where} has several: {', '.join(found)}. Name one, as in {where}:{next(iter(found))}.")
    raise WrongUse(f"{where} has no Agent, Workflow or graph. Assign one to a name at its top level.")


def _of_kind(module: ModuleType, kind: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if isinstance(value, kind)}
