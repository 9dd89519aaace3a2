"""A user's existing LangChain tool as a handler, with its injected arguments, artifacts and commands intact."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import Any, get_args

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, InjectedToolArg, StructuredTool, Tool, ToolException
from langchain_core.tools.base import get_all_basemodel_annotations
from langchain_core.utils.function_calling import convert_to_openai_tool

from agent_runtime.registry.calling import outcomes
from agent_runtime.registry.context import active_attempt
from agent_runtime.registry.definition import functions
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema.results import as_text
from agent_runtime.registry.schema.subschemas import Json, walk


def schema_of(tool: BaseTool) -> Json:
    shown: Any = tool.tool_call_schema
    if isinstance(tool, Tool) and not tool.args_schema:
        shown = convert_to_openai_tool(tool)["function"]["parameters"]
    if isinstance(shown, dict):
        return {keyword: value for keyword, value in shown.items() if keyword != "description"}
    if hasattr(shown, "model_json_schema"):
        generated = shown.model_json_schema()
    else:
        generated = shown.schema()
    schema: Json = deepcopy(generated)
    schema.pop("description", None)
    for _, node in walk(schema):
        node.pop("title", None)
    return schema


def injected_names(tool: BaseTool) -> frozenset[str]:
    """The arguments that LangGraph supplies, and the model never sees."""
    annotations: dict[str, Any] = {}
    if tool.args_schema is not None:
        annotations |= get_all_basemodel_annotations(tool.get_input_schema())
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    if function:
        annotations |= {parameter.name: parameter.annotation for parameter in functions.signature_of(function)}
    return frozenset(name for name, annotation in annotations.items() if _is_injected(annotation))


def asks_for_injection(parameters: list[inspect.Parameter]) -> bool:
    return any(
        _is_injected(p.annotation) or getattr(p.annotation, "__name__", "") == "RunnableConfig" for p in parameters
    )


def from_function(function: Callable[..., Any], name: str) -> BaseTool:
    description = functions.description_of(function) or name
    if inspect.iscoroutinefunction(function):
        return StructuredTool.from_function(coroutine=function, name=name, description=description)
    return StructuredTool.from_function(func=function, name=name, description=description)


def run(tool: BaseTool, args: Json, tool_call_id: str | None, *, prefer_async: bool) -> Any:
    """The tool's output, or an awaitable of it."""
    request = args
    if tool_call_id is not None:
        request = {"type": "tool_call", "name": tool.name, "id": tool_call_id, "args": args}
    tool = without_hiding_doubts(tool)
    if prefer_async or (isinstance(tool, StructuredTool | Tool) and tool.func is None):
        return _arun(tool, request)
    return _checked(tool.invoke(request))


def without_hiding_doubts(tool: BaseTool) -> BaseTool:
    """These settings turn an error into text, and a time-out behind it would then pass for a plain failure."""
    settings = {name: getattr(tool, name) for name in ("handle_tool_error", "handle_validation_error")}
    if not any(settings.values()):
        return tool
    return tool.model_copy(update={name: _wording(setting) for name, setting in settings.items() if setting})


def _wording(setting: Any) -> Callable[[Exception], Any]:
    def handle(error: Exception) -> Any:
        attempt = active_attempt.get()
        writes = attempt.writes if attempt else ()
        if outcomes.of_error(error, writes).outcome is not outcomes.Outcome.FAILED:
            raise error
        if callable(setting):
            return setting(error)
        if isinstance(setting, str):
            return setting
        if not isinstance(error, ToolException):
            return "Tool input validation error"
        if error.args:
            return error.args[0]
        return "The tool failed."

    return handle


async def _arun(tool: BaseTool, request: Json) -> Any:
    return _checked(await tool.ainvoke(request))


def _checked(output: Any) -> Any:
    if isinstance(output, ToolMessage) and output.status == "error":
        raise ToolError(as_text(output.content))
    return output


def _is_injected(annotation: Any) -> bool:
    marks = [getattr(annotation, "__origin__", annotation), *get_args(annotation)]
    return any(
        isinstance(mark, InjectedToolArg)
        or getattr(mark, "__name__", "") == "ToolRuntime"
        or (isinstance(mark, type) and issubclass(mark, InjectedToolArg))
        for mark in marks
    )
