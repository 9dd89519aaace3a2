"""A tool as a model is shown it."""

import copy
from contextlib import suppress

from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.schema import dialects
from agent_runtime.registry.schema.subschemas import Json, names_of, pointer, resolve, walk


def for_model(definition: Definition) -> Json:
    """The tool in OpenAI's form, which every LangChain model takes as it is, `$ref`s and all."""
    schema = dialects.with_items({"properties": {}, **definition.schema.json})
    function: Json = {"name": definition.wire_name, "description": definition.description, "parameters": schema}
    if definition.strict:
        with suppress(dialects.NotStrict):
            function |= {"parameters": dialects.strict(schema), "strict": True}
    return {"type": "function", "function": function}


def for_langchain(definition: Definition) -> Json:
    schema = {"properties": {}, **definition.schema.json, "description": definition.description}
    return with_plain_refs(dialects.with_items(schema))


def with_plain_refs(schema: Json) -> Json:
    """A copy for LangChain's own converter, which can follow only the `$ref`s that are plain pointers."""
    schema = copy.deepcopy(schema)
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
