"""Finding the agent or workflow that a reference such as `app.py:agent` names."""

import importlib.util
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from agent_runtime.agent import Agent
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.saver import Checkpointer
from agent_runtime.durable_graph import DurableGraph, app_of
from agent_runtime.errors import CannotLoad
from agent_runtime.journal import rehearsing
from agent_runtime.projects import config as projects
from agent_runtime.projects.graphs import AppMaker
from agent_runtime.registry import DefinitionError
from agent_runtime.workflow import Workflow

PRESETS = (".yaml", ".yml", ".json", ".toml")


class Served(NamedTuple):
    """An app under the name by which LangGraph's clients ask for it."""

    graph_id: str
    app: Agent | Workflow
    description: str | None = None


class Loader:
    """Runs each file once, however many of its names are asked for. `db` wins over the database that an app names."""

    def __init__(self, db: str | None = None) -> None:
        if db is not None:
            os.environ["AGENT_RUNTIME_DB"] = db  # For any other agent that the app makes.
        self._has_db = db is not None
        self._db = db
        self.origins: list[str] = []  # Those that a langgraph.json allows.
        self._modules: dict[str, ModuleType] = {}

    @cached_property
    def _checkpointer(self) -> Checkpointer:
        """Not before a project's env file has been read, which may name the database or its key."""
        return open_checkpointer(self._db)

    def served(self, reference: str) -> list[Served]:
        """Every graph of a langgraph.json, or else the one app."""
        where, name = split(reference)
        if not projects.is_one(where):
            app = self.app(reference)
            return [Served(app.name, app)]
        project = projects.read(where)
        if name and name not in project.graphs:
            raise CannotLoad(f"{where} has no graph {name!r}. It has: {', '.join(project.graphs)}.")
        project.set_environment()
        self.origins += project.origins
        sys.path[:0] = [str(folder) for folder in project.folders]
        served = []
        for graph_id, graph in project.graphs.items():
            if name in ("", graph_id):
                module = _as_module(graph.where, project.folders)
                if not module.endswith(".py"):  # Its package may have imported it, and it must not run twice.
                    with _located_in(graph.where, graph.where):
                        self._modules[module] = importlib.import_module(module)
                found = self.value(module, graph.name)
                made: Any = AppMaker(graph_id, self._checkpointer, self._has_db).app_for(found)
                served.append(Served(graph_id, made, graph.description))
        return served

    def app(self, reference: str) -> Agent | Workflow:
        if projects.is_one(split(reference)[0]):
            first, *others = self.served(reference)
            if others:
                raise CannotLoad(f"{reference} has several graphs. Name one, as in {reference}:{first.graph_id}.")
            return first.app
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
    if where and (name.isidentifier() or where.lower().endswith(".json")):  # A graph's id may be any text.
        return where, name
    return reference, ""


def _as_module(where: str, folders: list[Path]) -> str:
    """A file inside a package is imported as a part of it, so that its relative imports work."""
    file = Path(where)
    if not where.endswith(".py") or not file.is_file():
        return where
    for folder in sorted(filter(file.is_relative_to, folders), key=lambda folder: -len(folder.parts)):
        parts = file.relative_to(folder).with_suffix("").parts
        if len(parts) > 1 and all(map(str.isidentifier, parts)) and (file.parent / "__init__.py").is_file():
            return ".".join(parts).removesuffix(".__init__")
    return where


class _FromSource(SourceFileLoader):
    def path_stats(self, path: str) -> Any:
        """So no bytecode is used. It would pass for that of an edit in the same second, of the same length."""
        raise OSError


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
        with _located_in(where, spec.origin):
            spec.loader.exec_module(module)
    except StorageError:
        del sys.modules[spec.name]  # So that it has the same name if it is tried again.
        raise
    return module


@contextmanager
def _located_in(where: str, file: str | None) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if os.environ.get("AGENT_RUNTIME_DEBUG") or isinstance(error, StorageError):
            raise
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        place = f"{where}, line {line}"
        if isinstance(error, DefinitionError):
            raise DefinitionError(f"{place}: {error}") from error
        raise CannotLoad(f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}") from error


def _file_spec(path: str) -> ModuleSpec | None:
    if not Path(path).is_file():
        return None
    name = Path(path).stem
    if name in sys.modules:
        name += "_app"
    return importlib.util.spec_from_file_location(name, path, loader=_FromSource(name, os.path.abspath(path)))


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
