"""Hands each call of a plain LangChain tool to the run that it is made in.

`BaseTool.run` and `arun` are public, and every way of calling a tool ends in one of them: a `ToolNode` however it is
wrapped, middleware, a sub-agent that a closure builds, or `tool.invoke` in a node. No list of a graph's tools is whole.
tests/runtime/test_compat.py shows that the stock stack repeats such a call.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, cast

from langchain_core.tools import BaseTool

from agent_runtime.compat.running_task import hooks
from agent_runtime.registry.calling.structured import RegistryTool
from agent_runtime.registry.compat import checks

_TOOLS = "langchain_core.tools"
_run = checks.need(_TOOLS, "BaseTool.run", takes=("tool_input", "config", "tool_call_id"))
_arun = checks.need(_TOOLS, "BaseTool.arun", takes=("tool_input", "config", "tool_call_id"))
checks.need_use(_TOOLS, "BaseTool.invoke", "run")
checks.need_use(_TOOLS, "BaseTool.ainvoke", "arun")
checks.need(_TOOLS, "BaseTool._filter_injected_args", takes=("tool_input",))


@dataclass(frozen=True, slots=True)
class ToolRun:
    """A call of `run` or `arun`, as its caller made it."""

    tool: BaseTool
    input: Any
    positional: tuple[Any, ...]
    options: dict[str, Any]
    method: Callable[..., Any]  # LangChain's own.

    def go_ahead(self) -> Any:
        """The tool's output, or for `arun` an awaitable of it."""
        return self.method(self.tool, self.input, *self.positional, **self.options)

    def own_arguments(self) -> dict[str, Any]:
        """Its input, without what LangGraph injects."""
        if isinstance(self.input, dict):
            return self.tool._filter_injected_args(self.input)
        return {next(iter(self.tool.args), "input"): self.input}


class ToolHooks(Protocol):
    def run_tool(self, run: ToolRun) -> Any: ...

    async def arun_tool(self, run: ToolRun) -> Any: ...


def _hooks_for(tool: BaseTool) -> ToolHooks | None:
    if isinstance(tool, RegistryTool):  # It goes to the journal by itself.
        return None
    return cast(ToolHooks | None, hooks())


def _run_in_a_run(tool: BaseTool, /, tool_input: Any, *positional: Any, **options: Any) -> Any:
    journal = _hooks_for(tool)
    if journal is None:
        return _run(tool, tool_input, *positional, **options)
    return journal.run_tool(ToolRun(tool, tool_input, positional, options, _run))


async def _arun_in_a_run(tool: BaseTool, /, tool_input: Any, *positional: Any, **options: Any) -> Any:
    journal = _hooks_for(tool)
    if journal is None:
        return await _arun(tool, tool_input, *positional, **options)
    return await journal.arun_tool(ToolRun(tool, tool_input, positional, options, _arun))


def install() -> None:
    checks.patch(BaseTool, "run", _run_in_a_run)
    checks.patch(BaseTool, "arun", _arun_in_a_run)
