"""A tool as a model is shown it."""

import copy

from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.schema.subschemas import Json, names_of, pointer, resolve, walk


def for_model(definition: Definition, *, strict: bool = False) -> Json:
    """The tool in OpenAI's form, which every LangChain model takes as it is, `$ref`s and all."""
    schema = {"properties": {}, **definition.schema.json}
    function: Json = {"name": definition.wire_name, "description": definition.description, "parameters": schema}
    if strict or definition.strict:
        function |= {"parameters": _strict(copy.deepcopy(schema)), "strict": True}
    return {"type": "function", "function": function}


def for_langchain(definition: Definition) -> Json:
    """The schema for LangChain's own converter, which can follow only the `$ref`s that are plain pointers."""
    schema: Json = copy.deepcopy({"properties": {}, **definition.schema.json, "description": definition.description})
    paths = {id(node): path for path, node in walk(schema)}
    named = {name: path for path, node in walk(schema) for name in names_of(node)}
    for _, node in walk(schema):
        ref = node.get("$ref")
        if isinstance(ref, str):
            path = named.get(ref) or paths.get(id(resolve(schema, ref)))
            if path and all(str(step) == pointer((step,))[2:] for step in path):
                node["$ref"] = pointer(path)
            else:
                del node["$ref"]
    return schema


def _strict(schema: Json) -> Json:
    """Strict mode demands every property, so an optional one may be null. Repair then drops the null."""
    for _, node in list(walk(schema)):
        properties = node.get("properties")
        if isinstance(properties, dict):
            for name in properties.keys() - set(node.get("required", ())):
                properties[name] = _nullable(properties[name])
            node |= {"required": list(properties), "additionalProperties": False}
    return schema


def _nullable(child: Json | bool) -> Json | bool:
    if not isinstance(child, dict) or "null" in child.get("type", ()) or {"type": "null"} in child.get("anyOf", ()):
        return child
    notes: Json = {keyword: child.pop(keyword) for keyword in ("description", "default") if keyword in child}
    return {"anyOf": [child, {"type": "null"}], **notes}
