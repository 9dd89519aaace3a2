"""MCPTool: one tool of an MCP server."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from agent_runtime.registry.classes import mcp_results
from agent_runtime.registry.classes.base import ToolClass
from agent_runtime.registry.classes.mcp_placeholders import Placeholders
from agent_runtime.registry.classes.mcp_server import Server, keys_of
from agent_runtime.registry.compat import http_clients
from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition.entries import SCHEMA_KEYS
from agent_runtime.registry.errors import DefinitionError, OutcomeUnknown, ToolError, suggestion
from agent_runtime.registry.schema import results

OUTCOME_UNKNOWN = "agent-runtime/outcome_unknown"  # In the `_meta` of an error result: this is no refusal.


class MCPTool(ToolClass):
    def __init__(self, tool: Mapping[str, Any], resources: Mapping[str, Any], folder: Path) -> None:
        super().__init__(tool, resources, folder)
        settings = dict(self.conf)
        if tool.get("auth") and "command" not in settings:
            settings = {"auth": tool["auth"], **settings}
        self._name = settings.pop("tool", None) or tool["name"]
        server = settings.get("server")
        if not isinstance(server, Server):
            server = Server(settings, Placeholders(folder))
        self._server = server
        has_schema = any(tool.get(key) for key in SCHEMA_KEYS)
        if not has_schema:  # With its own schema, a tool starts no server until it is called.
            listed, _ = self._server.listing()
            if self._name not in listed:
                raise DefinitionError(f"the MCP server has no tool {self._name!r}. {suggestion(self._name, listed)}")
            self.defaults = keys_of(listed[self._name])

    def run(self, args: dict[str, Any]) -> Any:
        http_clients.look_away()
        call = current_call()
        result = self._server.session(call.variables).call(self._name, to_jsonable_python(args), call.idempotency_key)
        blocks = mcp_results.blocks_of(result)
        if result.is_error:
            message = results.text_of_blocks(blocks) or "The MCP server gave an error with no text."
            if (result.meta or {}).get(OUTCOME_UNKNOWN):
                raise OutcomeUnknown(message)
            raise ToolError(message)
        if not result.content and result.structured_content is not None:
            return result.structured_content
        if all(block["type"] == "text" for block in blocks):
            return results.text_of_blocks(blocks)
        return blocks

    def close(self) -> None:
        self._server.close()
