"""Running code in a namespace, and looking at the program's own."""

import ast
import builtins
import importlib
import inspect
import itertools
import linecache
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from langgraph.errors import GraphBubbleUp
from pydantic import Field

from agent_runtime.registry.errors import ToolError, suggestion
from agent_runtime.registry.notebook import markup
from agent_runtime.registry.toolkits.workspace_data import MAX_LISTED, Data, is_code, summary
from agent_runtime.registry.toolkits.workspace_output import catching

MAX_OUTPUT = 100_000
MAX_PATHS = 500

_SKIPPED = ("__pycache__", "node_modules")
_numbers = itertools.count(1)


class Code:
    def __init__(self, namespace: dict[str, Any], root: Path) -> None:
        self._namespace = namespace
        self._root = root
        self._failure: tuple[object, str] | None = None  # The program's own last error at the time, and ours.

    def evaluate(self, expression: str) -> str:
        """Evaluate one Python expression among the variables, and give its value as text."""
        return self._run(expression.strip(), "eval")

    def run_code(self, code: str) -> str:
        """Run Python code among the variables. Gives what it prints, and the value of its last expression."""
        return self._run(code, "exec")

    def list_members(self, name: str) -> dict[str, Any]:
        """List the public members of an object, class or module.

        Args:
            name: A variable or a loaded module, or a dotted path from one, such as model.config.
        """
        value = self._resolve(name)
        names = [member for member in dir(value) if not member.startswith("_")]
        return {
            "type": type(value).__name__,
            "doc": markup.clip(inspect.getdoc(value) or "", 1000),
            "members": [_member(value, member) for member in names[:MAX_LISTED]],
            "truncated": len(names) > MAX_LISTED,
        }

    def show_source(self, name: str) -> str:
        """Show the source of a function, class or module, or of an object's class."""
        value = self._resolve(name)
        target = value if is_code(value) else type(value)
        try:
            return inspect.getsource(target)
        except (OSError, TypeError):
            # Python does not know where a class from a notebook's cell stands, but it knows for each method.
            methods = []
            if inspect.isclass(target):
                methods = [_source(part) for part in vars(target).values() if inspect.isfunction(part)]
        if not any(methods):
            raise ToolError(f"{name} has no Python source that can be found. Try list_members.")
        return f"class {target.__name__}:  # Only its methods are known.\n" + "\n".join(filter(None, methods))

    def last_traceback(self) -> str:
        """Show the last error that ended a cell or the code that you ran."""
        theirs = getattr(sys, "last_value", None)
        if self._failure and self._failure[0] is theirs:
            return self._failure[1]
        if theirs is None:
            return "No error has happened."
        return "".join(traceback.format_exception(theirs, limit=-20))

    def project_structure(self, depth: Annotated[int, Field(ge=1, le=10)] = 3) -> dict[str, Any]:
        """List the project's folders and files, without hidden ones and virtual environments."""
        paths = list(itertools.islice(self._paths(self._root, depth), MAX_PATHS + 1))
        return {"paths": paths[:MAX_PATHS], "truncated": len(paths) > MAX_PATHS}

    def reload_module(self, name: str) -> str:
        """Load one of the project's modules again from its file. Names imported from it keep their old values."""
        module = self._resolve(name)
        file = Path(getattr(module, "__file__", None) or os.sep).resolve()
        is_ours = file.is_relative_to(self._root) and "site-packages" not in file.relative_to(self._root).parts
        if not inspect.ismodule(module) or not is_ours or not file.is_file() or module.__name__ == "__main__":
            raise ToolError(f"{name} is not a module from the project's folder, so it was not reloaded.")
        cached = getattr(module, "__cached__", None)
        if cached:  # It can pass for fresh after an edit in the same second.
            Path(cached).unlink(missing_ok=True)
        importlib.reload(module)
        return f"{module.__name__} is reloaded."

    def _run(self, source: str, mode: str) -> str:
        file = f"<agent code {next(_numbers)}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        with catching() as printed:
            try:
                tree: Any = ast.parse(source, file, mode)
                last_expression = None
                if mode == "eval":
                    last_expression = tree
                else:
                    if tree.body and isinstance(tree.body[-1], ast.Expr):
                        last_expression = ast.Expression(tree.body.pop().value)
                    exec(compile(tree, file, "exec"), self._namespace)
                value = None
                if last_expression:
                    value = eval(compile(last_expression, file, "eval"), self._namespace)
                if value is not None or mode == "eval":
                    print(repr(value))
            except GraphBubbleUp:
                raise
            except (Exception, SystemExit) as error:
                frames = None
                if error.__traceback__ and not isinstance(error, SyntaxError):
                    frames = error.__traceback__.tb_next
                text = "".join(traceback.format_exception(type(error), error, frames, limit=10))
                self._failure = getattr(sys, "last_value", None), text
                raise ToolError(f"{markup.clip(printed.getvalue(), MAX_OUTPUT)}{text}".strip()) from None
        return markup.clip(printed.getvalue().rstrip(), MAX_OUTPUT) or "It ran, and printed nothing."

    def _resolve(self, path: str) -> Any:
        first, *rest = path.strip().split(".")
        known = {**vars(builtins), **sys.modules, **Data(self._namespace).variables()}
        if first not in known:
            raise ToolError(
                f"There is no variable or module {first!r}. {suggestion(first, Data(self._namespace).variables())}"
            )
        value = known[first]
        for name in rest:
            try:
                value = getattr(value, name)
            except AttributeError:
                raise ToolError(f"{path} does not exist. {suggestion(name, dir(value))}") from None
        return value

    def _paths(self, folder: Path, depth: int) -> Iterator[str]:
        try:
            entries = sorted(folder.iterdir())
        except OSError:
            return
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _SKIPPED or os.path.exists(entry / "pyvenv.cfg"):
                continue
            path = entry.relative_to(self._root).as_posix()
            if not os.path.isdir(entry):
                yield path
                continue
            yield f"{path}/"
            if depth > 1 and not entry.is_symlink():
                yield from self._paths(entry, depth - 1)


def _member(owner: Any, name: str) -> dict[str, Any]:
    value = inspect.getattr_static(owner, name, None)  # So that no property runs.
    if isinstance(value, staticmethod | classmethod):
        value = value.__func__
    if inspect.isfunction(value):
        return {"name": name, "type": "function", "parameters": list(inspect.signature(value).parameters)}
    member = {"name": name, "type": type(value).__name__}
    if value is not None:
        member |= summary(name, value)
    return member


def _source(function: Any) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):
        return ""
