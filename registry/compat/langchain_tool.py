"""A `StructuredTool` that hands its input over untouched.

LangChain validates a tool's input with pydantic and spreads it over keyword arguments. That coerces values, and drops
arguments with names such as `config` or `self`. tests/registry/test_definitions.py shows the need.
"""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool

from agent_runtime.registry.compat import checks

_TOOLS = "langchain_core.tools"
checks.need(_TOOLS, "BaseTool._to_args_and_kwargs", takes=("tool_input", "tool_call_id"))
checks.need(_TOOLS, "BaseTool._filter_injected_args", takes=("tool_input",))
checks.need_use(_TOOLS, "BaseTool.run", "_to_args_and_kwargs")
checks.need_use(_TOOLS, "BaseTool.arun", "_to_args_and_kwargs")


class RawInputTool(StructuredTool):
    def without_injected(self, tool_input: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def request_for(self, tool_input: str | dict[str, Any], tool_call_id: str | None) -> Any:
        """The one argument that `_run` and `_arun` are given."""
        raise NotImplementedError

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return await BaseTool.ainvoke(self, input, config, **kwargs)

    def _filter_injected_args(self, tool_input: dict[str, Any]) -> dict[str, Any]:
        return self.without_injected(tool_input)

    def _to_args_and_kwargs(
        self, tool_input: str | dict[str, Any], tool_call_id: str | None
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.request_for(tool_input, tool_call_id),), {}
