"""Finding a function from text such as `shop.tools:refund` or `refund.py:run`."""

import importlib
import sys
import traceback
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files import documents
from agent_runtime.registry.files.documents import FileError

_modules: dict[Path, tuple[str, ModuleType]] = {}


def find(reference: str, folder: Path) -> Any:
    """The object that a reference names. A file's path is taken from `folder`."""
    where, _, name = reference.strip().rpartition(":")
    if not where or not name:
        raise DefinitionError(f"{reference!r} does not name a function. Write 'module:function' or 'file.py:function'.")
    if where.lower().endswith(".py"):
        module = run_file(folder / Path(where.replace("\\", "/")).expanduser())
    else:
        try:
            beside = folder / f"{where}.py"
            if where not in sys.modules and beside.is_file():
                module = run_file(beside)
            else:
                module = importlib.import_module(where)
        except DefinitionError:
            raise
        except Exception as error:
            raise DefinitionError(f"cannot import {where!r}: {type(error).__name__}: {error}") from error
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        known = [key for key in vars(module) if not key.startswith("_")]
        raise DefinitionError(f"{where} has no {name!r}. {suggestion(name, known)}") from None


def run_file(path: Path) -> ModuleType:
    """The file as a module. It runs again only when its content has changed."""
    path = path.resolve()
    source = documents.read_text(path)
    if path in _modules and _modules[path][0] == source:
        return _modules[path][1]
    # Named apart from every importable module, so that a tool file called calendar.py shadows nothing.
    module = ModuleType(f"agent_runtime_file_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # For the modules beside it.
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, DefinitionError):
            problem = str(error)
        else:
            problem = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise FileError(path, _line(error, path), " ".join(problem.split())) from error
    finally:
        sys.path.reverse()
        sys.path.remove(str(path.parent))
        sys.path.reverse()
    _modules[path] = source, module
    return module


def _line(error: BaseException, path: Path) -> int:
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return error.lineno or 1
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == str(path):
            return frame.lineno or 1
    return 1
