"""Reading `langgraph.json`."""

import io
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files import documents

_KEYS = ("$schema", "graphs", "env", "dependencies", "http")
_FOR_AN_IMAGE = [
    "python_version",
    "base_image",
    "image_distro",
    "pip_config_file",
    "pip_installer",
    "keep_pkg_tools",
    "dockerfile_lines",
    "api_version",
]
_INSTEAD = {
    "auth": "Say who may call with $AGENT_RUNTIME_TOKENS, a JWT issuer, or the auth function of create_app.",
    "store": "Give a graph a store of its own, with its index and TTL: durable(graph, store=...).",
    "checkpointer": "Name the database with --db, and remove old threads with agent-runtime prune.",
    "encryption": "Set $AGENT_RUNTIME_ENCRYPTION_KEY.",
    "webhooks": "Allow a host with --allow-webhook-host.",
    "node_version": "Only Python graphs are served.",
    "ui": "Serve the components from your front end.",
    "http.app": "Mount create_app inside your own app.",
}

_log = logging.getLogger("agent_runtime")


@dataclass(frozen=True, slots=True)
class Graph:
    where: str  # A file's whole path, or a module.
    name: str
    description: str | None


@dataclass(frozen=True, slots=True)
class Project:
    graphs: dict[str, Graph]
    folders: list[Path]  # To import from.
    environment: dict[str, str]
    origins: list[str]

    def set_environment(self) -> None:
        """What the process was started with stands over it."""
        for name, value in self.environment.items():
            os.environ.setdefault(name, value)


def is_one(reference: str) -> bool:
    path = Path(reference)
    if path.suffix.lower() != ".json":
        return False
    if path.name.lower().startswith("langgraph"):
        return True
    found = documents.parse(path, documents.read_text(path))
    return len(found) == 1 and isinstance(found[0], Mapping) and "graphs" in found[0]


def read(reference: str) -> Project:
    path = Path(reference).expanduser().resolve()
    text = documents.read_text(path)
    try:
        return _project(next(iter(documents.parse(path, text)), None), path.parent)
    except documents.FileError:
        raise
    except DefinitionError as error:
        raise documents.FileError(path, documents.line_of(text, None, error.key), str(error)) from None


def _project(given: Any, folder: Path) -> Project:
    if not isinstance(given, Mapping) or not isinstance(given.get("graphs"), Mapping) or not given["graphs"]:
        raise DefinitionError('it names no graphs. Write {"graphs": {"agent": "./agent.py:graph"}}.')
    _check_keys(given, (*_KEYS, *_FOR_AN_IMAGE))
    unused = [key for key in _FOR_AN_IMAGE if key in given]
    if unused:
        _log.warning("langgraph.json: no image is built here, so this has no effect: %s.", ", ".join(unused))
    http = _mapping(given, "http")
    _check_keys(http, ["cors"], "http.")
    _check_keys(_mapping(http, "cors"), ["allow_origins"], "http.cors.")
    local = [documents.path_from(folder, one) for one in _texts(given, "dependencies") if one.startswith(".")]
    return Project(
        graphs={name: _graph(name, one, folder) for name, one in given["graphs"].items()},
        folders=[one for base in (*local, folder) for one in (base, base / "src") if one.is_dir()],
        environment=_environment(given.get("env") or {}, folder),
        origins=_texts(_mapping(http, "cors"), "allow_origins"),
    )


def _check_keys(given: Mapping[str, Any], known: Any, prefix: str = "") -> None:
    for key, value in given.items():
        if key not in known and value is not None:
            advice = _INSTEAD.get(prefix + key) or suggestion(key, known)
            raise DefinitionError(f"{prefix + key!r} is not supported. {advice}", key=key)


def _graph(name: str, given: Any, folder: Path) -> Graph:
    if not isinstance(given, Mapping):
        given = {"path": given}
    _check_keys(given, ("path", "description"), f"graphs.{name}.")
    where, _, variable = str(given.get("path")).strip().rpartition(":")
    if not name.strip() or not where or not variable.isidentifier():
        raise DefinitionError(f'the graph {name!r} needs a name, and a path such as "./agent.py:graph".', key=name)
    if where.endswith((".js", ".ts", ".mjs", ".mts", ".cjs", ".cts")):
        raise DefinitionError(f"the graph {name!r} is in JavaScript. {_INSTEAD['node_version']}", key=name)
    if where.endswith(".py"):
        where = str(documents.path_from(folder, where))
    return Graph(where, variable, given.get("description"))


def _environment(given: Any, folder: Path) -> dict[str, str]:
    if isinstance(given, Mapping) and all(isinstance(value, str) and "\0" not in value for value in given.values()):
        return dict(given)
    if not isinstance(given, str):
        raise DefinitionError("'env' is the path of a file, or names with their values as text.", key="env")
    file = documents.path_from(folder, given)
    if not file.exists():  # It is kept out of version control, so a deployment often has none.
        _log.warning("langgraph.json: there is no file %s, so no variables are read from it.", file)
        return {}
    found = dotenv_values(stream=io.StringIO(documents.read_text(file)))
    return {name: value for name, value in found.items() if value is not None}


def _mapping(given: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    found = given.get(key) or {}
    if not isinstance(found, Mapping):
        raise DefinitionError(f"{key!r} must be an object.", key=key)
    return found


def _texts(given: Mapping[str, Any], key: str) -> list[str]:
    found = given.get(key) or []
    if not isinstance(found, list) or not all(isinstance(one, str) for one in found):
        raise DefinitionError(f"{key!r} must be a list of texts.", key=key)
    return found
