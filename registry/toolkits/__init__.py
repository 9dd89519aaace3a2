"""The built-in toolkits. Each function returns a `Toolkit`."""

from agent_runtime.registry.toolkits.calculator_kit import calculator
from agent_runtime.registry.toolkits.calendar_kit import calendar
from agent_runtime.registry.toolkits.files_kit import files
from agent_runtime.registry.toolkits.mcp_kit import mcp
from agent_runtime.registry.toolkits.openapi_kit import openapi
from agent_runtime.registry.toolkits.sql_kit import sql
from agent_runtime.registry.toolkits.waiting_kit import waiting
from agent_runtime.registry.toolkits.workspace_kit import workspace

__all__ = ["calculator", "calendar", "files", "mcp", "openapi", "sql", "waiting", "workspace"]
