"""A tool in the form that its provider accepts. Calls are still checked against what was declared."""

import warnings
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from agent_runtime.model import content, gemini_schemas
from agent_runtime.model.names import Names
from agent_runtime.model.providers import OPENAI, Provider
from agent_runtime.registry.calling.structured import RegistryTool
from agent_runtime.registry.definition import wire
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.schema import dialects
from agent_runtime.registry.schema.subschemas import Json


def forms_of(tools: list[Any], names: Names, *, is_strict: bool) -> list[Any]:
    """With `is_strict`, every tool that OpenAI's strict mode can express is sent in it."""
    all_names = [getattr(tool, "name", None) for tool in tools]
    forms = []
    for tool in tools:
        if isinstance(tool, RegistryTool):
            function = names.for_tool(_function(tool.definition, names.provider, is_strict), all_names)
            forms.append(_with_extras(function, tool, names.provider))
        elif isinstance(tool, BaseTool) and is_strict and not tool.extras:
            forms.append(convert_to_openai_tool(tool))  # LangChain would mark it as strict, whatever its schema is.
        else:
            forms.append(tool)
    return forms


def _function(definition: Definition, provider: Provider, is_strict: bool) -> Json:
    if provider is Provider.OTHER:
        return dict(wire.for_model(definition)["function"])
    schema = dialects.as_one_object(dialects.with_items({"properties": {}, **definition.schema.json}))
    function: Json = {"name": definition.wire_name, "description": definition.description, "parameters": schema}
    if provider is Provider.GEMINI:
        function["parameters"] = gemini_schemas.simplified(schema)
    elif provider in OPENAI and (definition.strict or (is_strict and not dialects.tells_null_from_absent(schema))):
        try:
            function |= {"parameters": dialects.strict(schema), "strict": True}
        except dialects.NotStrict as error:
            if definition.strict:
                warnings.warn(f"Tool {definition.name!r} is not sent in strict mode: {error}", stacklevel=1)
    return dict(content.whole_characters(function))


def _with_extras(function: Json, tool: RegistryTool, provider: Provider) -> Any:
    form = {"type": "function", "function": function}
    if not tool.extras:
        return form
    if provider in OPENAI:
        return form | {key: value for key, value in tool.extras.items() if key == "defer_loading"}
    # The other classes read extras, such as a mark for the prompt cache, only from a tool.
    name, description, schema = function["name"], function["description"], wire.with_plain_refs(function["parameters"])
    return StructuredTool(name=name, description=description, args_schema=schema, extras=tool.extras)
