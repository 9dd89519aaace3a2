"""The operations of an OpenAPI description as a toolkit of HTTPTools."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from agent_runtime.registry.definition.definition import Origin
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.parsing import parse
from agent_runtime.registry.schema.subschemas import Json
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits import openapi_document
from agent_runtime.registry.toolkits.openapi_document import Document, Operation
from agent_runtime.registry.toolkits.openapi_requests import Request
from agent_runtime.registry.toolkits.openapi_schemas import Schemas
from agent_runtime.registry.toolkits.openapi_security import Security, together

_MAX_DESCRIPTION = 2000
_MALFORMED = (LookupError, TypeError, AttributeError, RecursionError)  # A description may hold anything anywhere.

_log = logging.getLogger("agent_runtime.registry")


def openapi(
    spec: Mapping[str, Any] | str | os.PathLike[str],
    *,
    name: str | None = None,
    url: str | None = None,
    auth: str | Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    tags: str | Sequence[str] | None = None,
) -> Toolkit:
    """One `HTTPTool` for each operation of an OpenAPI 3.0 or 3.1 description. Choose some by name with `only`.

    Args:
        spec: The description, as the path or the URL of its JSON or YAML, or as a dict.
        name: The toolkit's. Left out, the description's title.
        url: The server to call, in place of the one that the description names.
        auth: A key or token such as `"${API_KEY}"`, `{username, password}`, `{clientId, clientSecret}`, or a dict of
            those by the names of security schemes. It is sent as each operation's scheme says.
        headers: Sent with every request.
        tags: Take only the operations that have one of these.
    """
    document = openapi_document.read(spec)
    if not isinstance(headers, Mapping | None):
        raise DefinitionError("'headers' must be a dict of names and values.", key="headers")
    if url is not None and not re.match(r"(?i:https?://)|\$\{|\{\{", str(url)):
        raise DefinitionError("'url' must start with http:// or https://.", key="url")
    try:
        operations = _operations_in(document)
        security, info = Security(document, auth, operations), dict(document.root.get("info") or {})
        names = _names_of(operations)
        chosen = _with_tags(operations, tags)
        servers = [(url or _server_of(document, operation)).rstrip("/") for operation in chosen]
    except _MALFORMED as error:
        raise DefinitionError(f"the OpenAPI description is malformed ({type(error).__name__}: {error}).") from None
    schemas = Schemas(document)
    tools = []
    for operation, server in zip(chosen, servers, strict=True):
        with _left_out_if_it_fails(f"{names[str(operation)]} ({operation})"):
            given = together([{"headers": dict(headers or {})}, security.settings_for(operation, server)])
            request = Request(document, schemas, operation, given)
            tool = {"name": names[str(operation)], "description": _description_of(operation), "class": "HTTPTool"}
            checked = tool | {"conf": request.conf(server), "inputSchema": request.schema()}
            parse(Origin(checked, {}, Path.cwd()))
            tools.append(checked)
    if not tools:
        raise DefinitionError("none of the description's operations can be a tool. The log has a warning for each.")
    if auth is not None and not security.is_used:
        raise DefinitionError(security.why_unused(), key="auth")
    if security.unmet and not headers:
        _log.warning("Some operations are sent with no credentials. Give `auth` for: %s.", ", ".join(security.unmet))
    guidelines = _cut(str(info.get("description") or "")).replace("{{", "{ {")  # A prompt is a template.
    return Toolkit(name or str(info.get("title") or "openapi"), tools, guidelines=guidelines)


@contextmanager
def _left_out_if_it_fails(what: str) -> Iterator[None]:
    try:
        yield
    except DefinitionError as error:
        _log.warning("The operation %s is left out: %s", what, error)
    except _MALFORMED as error:
        _log.warning("The operation %s is left out: it is malformed (%s: %s).", what, type(error).__name__, error)


def _operations_in(document: Document) -> list[Operation]:
    operations: list[Operation] = []
    for path in document.root["paths"]:
        if not path.startswith("x-"):
            with _left_out_if_it_fails(f"of {path}"):
                operations += document.operations_of(path)
    return operations


def _with_tags(operations: list[Operation], tags: str | Sequence[str] | None) -> list[Operation]:
    if tags is None:
        return operations
    wanted = [tags] if isinstance(tags, str) else list(tags)
    known = dict.fromkeys(str(tag) for operation in operations for tag in operation.own.get("tags") or ())
    for tag in wanted or [""]:
        if tag not in known:
            raise DefinitionError(f"no operation has the tag {tag!r}. {suggestion(tag, known)}", key="tags")
    return [one for one in operations if any(str(tag) in wanted for tag in one.own.get("tags") or ())]


def _server_of(document: Document, operation: Operation) -> str:
    server = document.server_of(operation)
    if not re.match("(?i:https?://)", server) or "{" in server:
        raise DefinitionError(
            f"the description's server is {server!r:.100}, which is no whole address. Give the toolkit a 'url'.",
            key="spec",
        )
    return server


def _names_of(operations: list[Operation]) -> dict[str, str]:
    """A name that two would share goes to neither, so that no name comes to mean another operation."""

    def safe(text: object) -> str:
        return re.sub(r"[^A-Za-z0-9_-]+", "_", str(text)).strip("_")

    names = {str(one): safe(one.own.get("operationId") or "") for one in operations}
    for fallback in (lambda label: safe(label.lower()), str):
        times = Counter(names.values())
        names = {label: name if name and times[name] == 1 else fallback(label) for label, name in names.items()}
    return names


def _description_of(operation: Operation) -> str:
    about: Json = operation.of_its_path | operation.own
    parts = ["Deprecated." if about.get("deprecated") else None, about.get("summary"), about.get("description")]
    return _cut("\n\n".join(dict.fromkeys(str(part).strip() for part in parts if part))) or str(operation)


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_DESCRIPTION else f"{text[: _MAX_DESCRIPTION - 4]} ..."
