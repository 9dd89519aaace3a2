"""Finding the agent or workflow that a reference such as `app.py:agent` names."""

import importlib.util
import os
import sys
import traceback
from contextlib import AbstractContextManager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from agent_runtime.agent import Agent
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.errors import CannotLoad
from agent_runtime.interface.graph import DurableGraph, app_of
from agent_runtime.journal import rehearsing
from agent_runtime.registry import DefinitionError
from agent_runtime.workflow import Workflow

PRESETS = (".yaml", ".yml", ".json", ".toml")


class Loader:
    """Runs each file once, however many of its names are asked for. `db` wins over the database that an app names."""

    def __init__(self, db: str | None = None) -> None:
        if db is not None:
            os.environ["AGENT_RUNTIME_DB"] = db  # For any other agent that the app makes.
        self._has_db = db is not None
        self._checkpointer = open_checkpointer(db)
        self._modules: dict[str, ModuleType] = {}

    def app(self, reference: str) -> Agent | Workflow:
        if reference.lower().endswith(PRESETS):
            return Agent.from_preset(reference, checkpointer=self._checkpointer)
        where, name = split(reference)
        if name:
            found = _named(self._module(where), name, where)
        else:
            found = _only(self._module(where), where)
        if isinstance(found, DurableGraph):
            found = app_of(found)
        app = found if isinstance(found, Agent | Workflow) else Workflow(found)
        if self._has_db:
            app.checkpointer = self._checkpointer
        return app

    def value(self, where: str, name: str) -> Any:
        module = self._module(where)
        if not hasattr(module, name):
            raise CannotLoad(f"{where} has nothing named {name!r}.")
        return getattr(module, name)

    def _module(self, where: str) -> ModuleType:
        if where not in self._modules:
            self._modules[where] = _run(where, self._checkpointer)
        return self._modules[where]


def loading_only() -> AbstractContextManager[None]:
    """What an app's file submits or schedules as it is loaded in here goes nowhere."""
    return rehearsing.writing_nothing()


def split(reference: str) -> tuple[str, str]:
    """The file or module, and the name in it, which may be empty."""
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
        raise CannotLoad(f"There is no {kind} {where}. APP is file.py[:name], module:name or a preset.")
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
        raise CannotLoad(f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}") from error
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
        raise CannotLoad(f"{where} has no Agent, Workflow or graph named {name!r}. It has: {has}.")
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
        raise CannotLoad(f"{where} has several: {', '.join(found)}. Name one, as in {where}:{next(iter(found))}.")
    raise CannotLoad(f"{where} has no Agent, Workflow or graph. Assign one to a name at its top level.")


def _of_kind(module: ModuleType, kind: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if isinstance(value, kind)}
