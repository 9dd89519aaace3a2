"""Files that describe tools in a format that we know, but do not take."""

from collections.abc import Mapping

from agent_runtime.registry.errors import DefinitionError

_TO_OPENAPI = "Convert it to OpenAPI 3, and give that to the openapi toolkit."
_TO_SERVERS = "Write each server's command or url under 'mcpServers'."
_TO_DICTS = "Write each tool as a dict, with a 'handler' or a 'class'."

# The keys that a format has at its top, its name, and what to do.
_FORMATS = (
    ({"swagger", "paths"}, "a Swagger 2.0 description", _TO_OPENAPI),
    ({"swaggerVersion"}, "a Swagger 1 description", _TO_OPENAPI),
    ({"info", "item"}, "a Postman collection", _TO_OPENAPI),
    ({"__export_format", "resources"}, "an Insomnia export", _TO_OPENAPI),
    ({"discoveryVersion"}, "a Google API discovery document", _TO_OPENAPI),
    ({"smithy", "shapes"}, "a Smithy model", _TO_OPENAPI),
    ({"asyncapi", "info"}, "an AsyncAPI description", _TO_DICTS),
    ({"openrpc", "methods"}, "an OpenRPC description", _TO_DICTS),
    ({"name_for_model", "api"}, "a ChatGPT plugin manifest", "Give the file under its 'api' to the openapi toolkit."),
    ({"nodes", "connections"}, "an n8n workflow", _TO_DICTS),
    ({"identity", "description"}, "a Dify tool", _TO_DICTS),
    ({"api_list"}, "a ToolBench tool", _TO_DICTS),
    ({"functionDeclarations"}, "Gemini's wrapper", "List the declarations in it, each with a 'handler'."),
    ({"function_declarations"}, "Gemini's wrapper", "List the declarations in it, each with a 'handler'."),
    ({"context_servers"}, "Zed's settings", _TO_SERVERS),
    ({"mcp_servers"}, "Codex's configuration", _TO_SERVERS),
    ({"name", "packages"}, "an MCP registry's server.json", _TO_SERVERS),
    ({"name", "remotes"}, "an MCP registry's server.json", _TO_SERVERS),
    ({"manifest_version", "server"}, "an MCP bundle's manifest", _TO_SERVERS),
    ({"graphs", "dependencies"}, "a langgraph.json", "It names graphs, and no tools."),
)


def refuse_known(document: object) -> None:
    if not isinstance(document, Mapping) or document.keys() & {"handler", "class", "tool_class", "toolkit"}:
        return
    for keys, name, advice in _FORMATS:
        found = [document[key] for key in keys if key in document]
        is_a_tool_of_that_name = any(isinstance(one, Mapping) and one.keys() & {"handler", "class"} for one in found)
        if len(found) == len(keys) and not is_a_tool_of_that_name:
            raise DefinitionError(f"this is {name}, which is not taken. {advice}", key=min(keys))
    if "opencode.ai" in str(document.get("$schema")):
        raise DefinitionError(f"this is opencode's configuration, which is not taken. {_TO_SERVERS}")


def is_openapi(document: object) -> bool:
    return isinstance(document, Mapping) and isinstance(document.get("openapi"), str | int | float)
