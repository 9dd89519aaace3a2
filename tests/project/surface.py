"""The public surface, a fact to a line. `python -m tests.project.surface` adds new facts to surface.txt."""

import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path
from typing import Unpack, get_args, get_origin

import typer

from agent_runtime import Runs, values
from agent_runtime.checkpointers.maintenance.importing import Imported
from agent_runtime.checkpointers.maintenance.pruning import Pruned
from agent_runtime.cli.main import app
from agent_runtime.display.comparison import Comparison
from agent_runtime.display.crash_report import CrashReport, Trial
from agent_runtime.display.evaluation_report import EvaluatedRun, Evaluation, WriteChange
from agent_runtime.display.lists import CallList, CheckpointList, RunList
from agent_runtime.registry import context
from agent_runtime.server.application import Application
from agent_runtime.server.callers import ByFunction
from agent_runtime.server.host import Host

RECORD = Path(__file__).with_name("surface.txt")
MODULES = ["", ".checkpointers", ".registry", ".registry.toolkits", ".server", ".testing"]
_BASES = ("list", "Mapping", "BaseCheckpointSaver", "BaseChatModel")
# Users are given these, and never name or make them.
RETURNED = {
    **{
        kind.__name__: kind
        for kind in (values.Usage, values.Decision, values.Checkpoint, values.Change, Imported, Pruned)
    },
    **{kind.__name__: kind for kind in (values.Signal, values.Schedule, values.Notice, values.AuditEntry, Application)},
    **{kind.__name__: kind for kind in (RunList, CallList, CheckpointList, Comparison)},
    **{kind.__name__: kind for kind in (CrashReport, Trial, Evaluation, EvaluatedRun, WriteChange)},
    "current_call()": context.Call,
}


def facts():
    return {*_python(), *_commands(typer.main.get_command(app), "agent-runtime"), *_routes(), *_variables()}


def _python():
    for module in (import_module(f"agent_runtime{part}") for part in MODULES):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isclass(thing):
                yield from _members(path, thing)
                if not dataclasses.is_dataclass(thing) and not issubclass(thing, BaseException):
                    yield from _parameters(path, thing.__init__)
            elif callable(thing):
                yield from _parameters(path, thing)
    for name, kind in RETURNED.items():
        yield from _members(f"returned {name}", kind)


def _members(path, kind):
    for base in kind.__mro__[:-1]:
        if base is not kind and (issubclass(base, Exception) or base.__name__ in _BASES):
            yield f"{path} is a {base.__name__}"
        if not base.__module__.startswith("agent_runtime"):
            continue
        assigned = re.findall(r"self\.(\w+)(?=[^=(\n]* = )", inspect.getsource(base))
        for name in {*vars(base), *inspect.get_annotations(base), *assigned} - {"model_config"}:
            if name[0] != "_" or name in ("__enter__", "__aenter__"):
                yield f"{path}.{name}"
                if inspect.isroutine(member := getattr(kind, name, None)) and callable(member):
                    yield from _parameters(f"{path}.{name}", member)


def _parameters(path, function):
    if inspect.iscoroutinefunction(function):
        yield f"{path} is awaited"
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for at, one in enumerate(parameters):
        if get_origin(one.annotation) is Unpack:
            yield from (f"{path}(*, {name}=None)" for name in get_args(one.annotation)[0].__annotations__)
        else:
            place = {one.KEYWORD_ONLY: "*, ", one.VAR_KEYWORD: "**", one.VAR_POSITIONAL: "*"}.get(one.kind, f"{at}: ")
            yield f"{path}({place}{one.name}{'' if one.default is one.empty else f'={one.default!r}'})"


def _commands(command, path):
    yield path
    for at, one in enumerate(command.params):
        for name in one.opts if one.param_type_name == "option" else [f"argument {at}"]:
            yield f"{path} {name}{' (required)' if one.required else f' = {one.default!r}'}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{path} {name}")


def _routes():
    specification = Application(Host(Runs("none.db"), [], 0), ByFunction(print))._routes.openapi()

    def shape(schema):
        return "|".join(re.findall(r"schemas/(\w+)", str(schema))) or "-"

    for path, methods in specification["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"{route} is {operation['operationId']}, and takes {shape(operation.get('requestBody'))}"
            for one in operation.get("parameters", ()):
                yield f"{route} {one['in']} {one['name']}{' (required)' if one['required'] else ''}"
            yield from (
                f"{route} gives {code} {shape(r)}" for code, r in operation["responses"].items() if code < "300"
            )
    for name, schema in specification["components"]["schemas"].items():
        for field, about in schema["properties"].items():
            kinds = sorted(set(re.findall(r"'type': '(\w+)'", str(about)))) or [shape(about)]
            required = " (required)" if field in schema.get("required", ()) else ""
            yield f"JSON {name}.{field}: {' '.join(kinds)}{required}"


def _variables():
    root = RECORD.parents[2]
    sources = (
        path for folder in ("agent_runtime", "registry", "checkpointers") for path in (root / folder).rglob("*.py")
    )
    return {f"${name}" for path in sources for name in re.findall(r'"(AGENT_RUNTIME_[A-Z_]+)"', path.read_text())}


if __name__ == "__main__":
    recorded = RECORD.read_text().splitlines() if RECORD.exists() else []
    RECORD.write_text("".join(f"{fact}\n" for fact in sorted(facts() | set(recorded))))
