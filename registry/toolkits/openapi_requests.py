"""One operation's parameters and body, as a tool's arguments and their places in an HTTPTool's request."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from agent_runtime.registry.compat.http_clients import READING_METHODS
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.registry.schema.subschemas import Json
from agent_runtime.registry.toolkits.openapi_document import Document, Operation
from agent_runtime.registry.toolkits.openapi_schemas import Schemas

_FORM = "application/x-www-form-urlencoded"
_NOT_THE_MODELS = ("accept", "authorization", "content-length", "content-type", "host")
_KEY_HEADER = re.compile(r"idempoten(t|cy|ce)([-_]?(key|token|id))?$|^paypal-request-id$", re.IGNORECASE)
_OF_A_PLAIN_OBJECT = {"type", "description", "default", "properties", "required", "additionalProperties"}


class Request:
    def __init__(self, document: Document, schemas: Schemas, operation: Operation, given: Json) -> None:
        """`given` has the `headers`, `params` and `auth` that configuration sets. Those are no arguments."""
        self._document = document
        self._schemas = schemas
        self._operation = operation
        self._properties: Json = {}
        self._required: list[str] = []
        self._places: dict[str, Json] = {}
        self._conf: Json = {**given, "headers": dict(given.get("headers", {})), "places": self._places}
        self._declared = {str(parameter["name"]) for parameter in self._parameters()}
        for parameter in self._parameters():
            self._add_parameter(parameter)
        self._add_body()
        self._ask_for_json()

    def schema(self) -> Json:
        schema = {"type": "object", "properties": self._properties, "required": self._required}
        return self._schemas.with_components(schema | {"additionalProperties": False})

    def conf(self, server: str) -> Json:
        server, _, query = server.partition("?")
        url = server.rstrip("/") + self._path()
        if query:
            url += f"{'&' if '?' in url else '?'}{query}"
        return {"method": self._operation.method.upper(), "url": url, **self._conf}

    def _path(self) -> str:
        arguments = {place["name"]: name for name, place in self._places.items() if place["in"] == "path"}
        path = self._operation.path.partition("#")[0]  # Some tell two operations of one path apart by a fragment.
        parts = re.split(r"\{([^{}]*)\}", f"/{path.lstrip('/')}")
        parts[::2] = [quote(text, safe="/%?=&:@,;+*!'()") for text in parts[::2]]
        parts[1::2] = [f"{{{{{arguments[name]}}}}}" for name in parts[1::2]]
        return "".join(parts)

    def _parameters(self) -> list[Json]:
        operation = self._operation
        listed = [*(operation.of_its_path.get("parameters") or ()), *(operation.own.get("parameters") or ())]
        by_place = {(one["in"], one["name"]): one for one in map(self._document.followed, listed)}
        in_path = re.findall(r"\{([^{}]*)\}", operation.path.partition("#")[0])
        for name in in_path:
            by_place.setdefault(("path", name), {"in": "path", "name": name, "schema": {"type": "string"}})
        return [one for (where, name), one in by_place.items() if where != "path" or name in in_path]

    def _add_parameter(self, parameter: Json) -> None:
        where, name = parameter["in"], str(parameter["name"])
        if where not in ("path", "query", "header", "cookie"):
            raise DefinitionError(f"its parameter {name!r} is in {where!r}, which is no place in OpenAPI 3.")
        if where == "header" and _KEY_HEADER.search(name):
            self._conf["key_header"] = name
            return
        if self._is_set_already(where, name):
            return
        place = {"in": where, "name": name} | {key: parameter[key] for key in ("style", "explode") if key in parameter}
        declared = parameter.get("schema", {})
        if parameter.get("content"):
            kind, media = next(iter(parameter["content"].items()))
            declared = (media or {}).get("schema", {})
            if "json" in kind:
                place["style"] = "json"
        schema = self._schemas.opened(self._schemas.converted(declared))
        if parameter.get("description"):
            schema["description"] = parameter["description"]
        self._add(name, schema, place, is_required=where == "path" or parameter.get("required") is True)

    def _is_set_already(self, where: str, name: str) -> bool:
        if where == "header":
            return name.lower() in (*_NOT_THE_MODELS, *map(str.lower, self._conf["headers"]))
        if where == "cookie":
            return f" {name}=" in f" {self._conf['headers'].get('Cookie', '')}"
        return where == "query" and name in self._conf.get("params", {})

    def _add_body(self) -> None:
        body = self._document.followed(self._operation.own.get("requestBody") or {})
        is_required = body.get("required") is True
        if not body.get("content") or (self._operation.method.upper() in READING_METHODS and not is_required):
            return
        kind = _kind_to_send(body["content"])
        media = body["content"][kind] or {}
        if "*" in kind:
            kind = "application/json"
        self._conf["headers"]["Content-Type"] = re.sub(r"(?i)(?<=charset=)[^;]*", "utf-8", kind)  # As it is sent.
        schema = self._schemas.opened(self._schemas.converted(media.get("schema", {})))
        if kind.startswith("text/") and "json" not in kind:
            schema = schema if schema.get("type") == "string" else {"type": "string"}
        elif _has_plain_fields(schema) and (is_required or not schema.get("required")):
            self._add_fields(schema, media.get("encoding") or {}, is_form=kind.startswith(_FORM))
            if is_required:
                self._conf["body"] = {}
            return
        if body.get("description"):
            schema.setdefault("description", body["description"])
        if kind.startswith(_FORM):
            styles = {field: _style_in(encoding) for field, encoding in (media.get("encoding") or {}).items()}
            place = {"in": "body", "name": "", "fields": styles}
            self._add("body", schema | {"type": "object"}, place, is_required=is_required)
        else:
            self._conf["body"] = f"{{{{{self._add('body', schema, None, is_required=is_required)}}}}}"

    def _add_fields(self, schema: Json, encodings: Json, *, is_form: bool) -> None:
        required = schema.get("required", ())
        for name, field in (dict.fromkeys(required, True) | schema["properties"]).items():
            place = {"in": "body", "name": name} | _style_in(encodings.get(name, {}) if is_form else {})
            self._add(name, dict(field) if isinstance(field, dict) else {}, place, is_required=name in required)

    def _add(self, wire_name: str, schema: Json, place: Json | None, *, is_required: bool) -> str:
        """The argument's name, which every provider takes."""
        name = re.sub(r"[^A-Za-z0-9_.-]+", "_", wire_name)[:56]
        if name != wire_name:
            name = name.strip("_")
        is_anothers = name != wire_name and name in self._declared
        if not re.match("[A-Za-z_]", name) or name in self._properties or is_anothers:
            name = f"{place['in'] if place else 'request'}_{name}".rstrip("_")
        while name in self._properties:
            name += "_"
        if name != wire_name and not wire_name.isascii():
            schema["description"] = f"{wire_name}. {schema.get('description', '')}".strip()
        if "default" in schema:  # We would fill it in, and a PATCH would then overwrite what it was not to touch.
            default = json.dumps(schema.pop("default"), ensure_ascii=False, default=str)
            schema["description"] = f"{schema.get('description', '')} (Default: {default})".strip()
        self._properties[name] = schema
        if is_required:
            self._required.append(name)
        if place is not None:
            self._places[name] = place
        return name

    def _ask_for_json(self) -> None:
        responses = self._operation.own.get("responses") or {}
        kinds = []
        for response in (one for status, one in responses.items() if str(status).startswith("2")):
            with suppress(DefinitionError):  # A response that is badly described can still be received.
                kinds += [kind for kind in self._document.followed(response).get("content") or () if "json" in kind]
        if kinds and "accept" not in map(str.lower, self._conf["headers"]) and not re.search("[*{]", kinds[0]):
            self._conf["headers"]["Accept"] = "application/json" if "application/json" in kinds else kinds[0]


def _style_in(encoding: Json) -> Json:
    if "json" in encoding.get("contentType", "") and "style" not in encoding:
        return {"style": "json"}
    return {key: encoding[key] for key in ("style", "explode") if key in encoding}


def _kind_to_send(content: Json) -> str:
    for wanted in (r"application/json\b(?!-)", r"(application|text)/[^;]*json", _FORM, r"(\*|application)/\*", "text/"):
        for kind in content:
            if re.match(wanted, kind) and "{" not in kind and not re.search("ndjson|jsonl|json-seq", kind):
                return kind
    raise DefinitionError(f"its body is {', '.join(content)}, and only JSON, a URL-encoded form or text can be sent.")


def _has_plain_fields(schema: Any) -> bool:
    """Whether each field can be an argument of its own."""
    is_object = schema.get("type", "object") in ("object", ["object", "null"])
    is_closed = schema.get("additionalProperties", False if schema.get("properties") else None) is False
    return is_object and is_closed and "properties" in schema and schema.keys() <= _OF_A_PLAIN_OBJECT
