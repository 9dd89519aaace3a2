"""Everything that can stand for a tool, as the one kind of dict."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from langchain_core.tools import BaseTool

from agent_runtime.registry.definition import other_formats
from agent_runtime.registry.errors import DefinitionError

SCHEMA_KEYS = ("params", "inputSchema", "input_schema", "parameters")

_ATTRIBUTES = (  # noqa: SIM905
    "name description display_name params parameters inputSchema input_schema "
    "fixed enabled role approval limits read_only on_crash reconcile timeout retries max_calls"
).split()


def as_dict(tool: Any, name: str | None = None) -> dict[str, Any]:
    """`name` is the key under which the tool was listed, if it was."""
    if inspect.isclass(tool) and (issubclass(tool, BaseTool) or is_tool_object(tool)):
        tool = _instance(tool)
    elif inspect.isclass(tool):
        _check_not_a_tool_class(tool)
    if isinstance(tool, Mapping):
        entry = dict(tool)
        if isinstance(entry.get("toolSpec"), Mapping):  # Bedrock's wrapper.
            entry = {**entry.pop("toolSpec"), **entry}
        inner = entry.get("function")
        if isinstance(inner, Mapping) and entry.get("type", "function") == "function":
            del entry["function"]  # OpenAI's wrapper. Our keys may stand inside it or beside it.
            entry = {**inner, **entry}
        if re.fullmatch(r"[a-z_]+_20\d{6}", str(entry.get("type"))) and not entry.keys() & set(SCHEMA_KEYS):
            _check_handler_names_arguments(entry)
    elif not isinstance(tool, BaseTool) and is_tool_object(tool):
        entry = {key: getattr(tool, key) for key in _ATTRIBUTES if hasattr(tool, key)}
        entry["handler"] = getattr(tool, "execute", None) or tool.run
    elif isinstance(tool, BaseTool) or callable(tool):
        entry = {"handler": tool}
    else:
        called = "A tool" if name is None else f"Tool {name!r}"
        raise DefinitionError(f"{called} must be a dict, a function or a LangChain tool, not {tool!r:.60}.")
    if name is not None and entry.get("name") not in (None, name):
        raise DefinitionError(
            f"Tool {name!r}, key 'name': it says {entry['name']!r}. Make the two agree, or leave it out."
        )
    if entry.get("name") is None:
        if name is None:
            name = _own_name(entry.get("handler"))
        entry["name"] = name
    return entry


def dicts_in(tools: object) -> Iterator[dict[str, Any]]:
    """The tools in a dict of them by name, in a list of them, or the one tool that was given alone."""
    other_formats.refuse_known(tools)
    if isinstance(tools, Mapping) and not is_one_tool(tools):
        yield from (as_dict(tool, name) for name, tool in tools.items())
    elif isinstance(tools, Iterable) and not isinstance(tools, Mapping | BaseTool | str | bytes):
        yield from map(as_dict, tools)
    else:
        yield as_dict(tools)


def is_one_tool(mapping: Mapping[str, Any]) -> bool:
    """Rather than tools by name, of which one might be called `name` or `type`."""
    is_wrapper = isinstance(mapping.get("function"), Mapping) and not has_body(mapping["function"])
    has_handler = "handler" in mapping and not isinstance(mapping["handler"], Mapping)
    has_text = any(
        isinstance(mapping.get(key), str) for key in ("name", "description", "type", "class", "handler", "toolkit")
    )
    is_wrapper = is_wrapper or isinstance(mapping.get("toolSpec"), Mapping)
    has_servers = mcp_servers_in(mapping) is not None
    return has_text or has_servers or is_wrapper or has_handler or isinstance(mapping.get("params"), list)


def mcp_servers_in(config: Mapping[str, Any]) -> Any:
    """The servers by name, if this is an MCP client's configuration. A plugin's has nothing round them."""
    if "mcpServers" in config:
        return config["mcpServers"]
    if isinstance(config.get("mcp"), Mapping) and "servers" in config["mcp"]:  # VS Code's settings.json.
        config = config["mcp"]
    servers = config.get("servers")
    if isinstance(servers, Mapping) and not _is_server(servers) and not has_body(servers):
        return servers
    if any(map(_is_server, config.values())) and all(isinstance(one, Mapping) for one in config.values()):
        return config
    return None


def _is_server(settings: object) -> bool:
    if not isinstance(settings, Mapping) or has_body(settings) or settings.keys() & {"toolkit", *SCHEMA_KEYS}:
        return False
    if "description" in settings and not settings.keys() & {"command", "type"}:  # A tool that lacks its class.
        return False
    return any(isinstance(settings.get(key), str) for key in ("command", "url", "serverUrl", "httpUrl"))


def is_toolkit(tool: object) -> bool:
    """Whether a dict stands for several tools: a built-in toolkit, or those of an MCP server."""
    if not isinstance(tool, dict):
        return False
    conf = tool.get("conf")
    is_mcp = str(tool.get("class") or tool.get("tool_class")).lower() == "mcptool"
    allows_tools = is_mcp and isinstance(conf, Mapping) and "allowedTools" in conf
    return "toolkit" in tool or allows_tools or (not has_body(tool) and mcp_servers_in(tool) is not None)


def has_body(mapping: Mapping[str, Any]) -> bool:
    return any(key in mapping for key in ("handler", "class", "tool_class"))


def is_tool_object(value: Any) -> bool:
    """A class, or an instance of one, with a name, a description, and an `execute` or `run` method."""
    init_code = None
    if inspect.isclass(value):
        init_code = getattr(inspect.getattr_static(value, "__init__", None), "__code__", None)
    set_on_instance = {*getattr(init_code, "co_names", ()), *inspect.getattr_static(value, "__pydantic_fields__", ())}
    described = all(
        key in set_on_instance or isinstance(inspect.getattr_static(value, key, None), str | property)
        for key in ("name", "description")
    )
    return described and callable(getattr(value, "execute", None) or getattr(value, "run", None))


def name_of(tool: Mapping[str, Any]) -> str:
    name = tool.get("name")
    if not isinstance(name, str) or not name.strip():
        raise DefinitionError(f"A tool needs a 'name' that is text. This one has the keys {list(tool)!r:.200}.")
    return name


def _check_handler_names_arguments(entry: Mapping[str, Any]) -> None:
    handler = entry.get("handler")
    parameters = inspect.signature(handler).parameters.values() if inspect.isfunction(handler) else None
    if parameters is not None and all(one.kind is one.VAR_KEYWORD for one in parameters):
        raise DefinitionError(
            f"The type {entry['type']!r} is one of Anthropic's own tools, whose arguments only Anthropic knows. "
            "Give it an 'input_schema', or a handler that names them."
        )


def _check_not_a_tool_class(cls: type) -> None:
    """As a handler it would only be made, and its method would never run."""
    for method in ("execute", "run", "_run", "forward", "invoke", "call", "__call__"):
        if any(method in vars(base) for base in cls.__mro__):
            raise DefinitionError(
                f"The class {cls.__name__} has a method {method!r}, but is not a tool class as we know them. Give it "
                f"a 'name', a 'description' and an 'execute', or make {cls.__name__}().{method} a dict's 'handler'."
            )


def _instance(cls: type) -> Any:
    try:
        return cls()
    except Exception as error:
        problem = str(error).partition("\n")[0]
        raise DefinitionError(
            f"The tool class {cls.__name__} cannot be made with no arguments ({problem}). Give an instance."
        ) from error


def _own_name(handler: object) -> str | None:
    if isinstance(handler, BaseTool):
        return handler.name
    name = getattr(getattr(handler, "func", handler), "__name__", None)
    if name == "<lambda>":
        return None
    return name
