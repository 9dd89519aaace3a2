"""The workspace toolkit: an agent's eyes and hands inside a live kernel, or any other namespace. It is no sandbox."""

import keyword
import numbers
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agent_runtime.registry.calling.invocation import current_journal
from agent_runtime.registry.errors import DefinitionError, ToolError
from agent_runtime.registry.notebook import kernel
from agent_runtime.registry.toolkit import Toolkit, definitions_in
from agent_runtime.registry.toolkits.reading import reading
from agent_runtime.registry.toolkits.workspace_code import Code
from agent_runtime.registry.toolkits.workspace_data import Data
from agent_runtime.registry.toolkits.workspace_figures import Figures

_GUIDELINES = (
    "You work inside a live Python program, whose variables the user sees and changes too. Look before you act: list "
    "the variables, and read a DataFrame's rows before you compute with it. Prefer the tools that only read, since "
    "running code may wait for a person's approval. Never overwrite the user's data; put results in new variables."
)


def workspace(namespace: dict[str, Any] | None = None, *, root: str | os.PathLike[str] = ".") -> Toolkit:
    """Tools on `namespace`, or else on the notebook's or the main script's variables. `root` is the project's folder.

    `evaluate` and `run_code` can do all that the program itself can. They need approval, and nothing else limits them.
    """
    if namespace is None:
        shell = kernel.shell()
        if shell:
            namespace = shell.user_ns
        else:
            namespace = vars(sys.modules["__main__"])
    if not isinstance(namespace, dict):
        raise DefinitionError(
            f"Toolkit 'workspace': the namespace must be a dict, such as globals(), not {type(namespace).__name__}."
        )
    folder = Path(root).expanduser().resolve()
    if not folder.is_dir():
        raise DefinitionError(f"Toolkit 'workspace': the root {folder} is not a folder.", key="root")
    data = Data(namespace)
    code = Code(namespace, folder)
    changes = _Changes(namespace)

    def list_tools() -> list[dict[str, Any]]:
        """List all of the agent's tools with their roles and policies, also those that are switched off."""
        journal = current_journal()
        if journal and journal.definitions:
            definitions = journal.definitions
        else:
            definitions = definitions_in(toolkit)
        return [
            {key: getattr(one, key) for key in ("name", "description", "role", "enabled", "on_crash")}
            | {"approval": one.approval is not False}
            for one in definitions
        ]

    tools = [
        *reading(
            data.list_variables, data.list_dataframes, data.read_rows, data.read_widgets, Figures(namespace).see_figure
        ),
        *_with("operator", changes.set_variable, data.set_widget),
        *_with("operator", code.evaluate, code.run_code, approval=True),
        *_with(
            "developer",
            code.list_members,
            code.show_source,
            code.last_traceback,
            code.project_structure,
            read_only=True,
        ),
        *_with("developer", code.reload_module),
        *_with("admin", changes.delete_variables),
        *_with("admin", list_tools, read_only=True),
    ]
    toolkit = Toolkit("workspace", tools, guidelines=_GUIDELINES)
    return toolkit


def _with(role: str, *handlers: Callable[..., Any], **keys: Any) -> list[dict[str, Any]]:
    return [{"name": handler.__name__, "handler": handler, "role": role, **keys} for handler in handlers]


class _Changes:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def set_variable(self, name: str, value: Any) -> str:
        """Set a variable to a JSON value."""
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise ToolError(
                f"{name!r} cannot name a variable here. Use letters, digits and underscores, a letter first."
            )
        old = self._namespace.get(name)
        if not isinstance(old, str | numbers.Number | list | tuple | dict | None):
            raise ToolError(f"{name} holds a {type(old).__name__}, which would be lost. Choose another name.")
        self._namespace[name] = value
        return f"{name} is set."

    def delete_variables(self, names: list[str]) -> str:
        """Delete variables. If one does not exist, none is deleted."""
        data = Data(self._namespace)
        for name in names:
            data.find(name)
        for name in names:
            self._namespace.pop(name, None)
        return f"Deleted: {', '.join(names) or 'nothing'}."
