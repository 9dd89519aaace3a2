"""An OpenAPI description: reading it, and finding one's way in it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import httpx

from agent_runtime.registry.classes.http_request import tls
from agent_runtime.registry.definition import other_formats
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.registry.files import documents
from agent_runtime.registry.schema.subschemas import Json, resolve

METHODS = ("get", "head", "options", "post", "put", "patch", "delete", "trace")

_MAX_HOPS = 50


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    own: Json
    of_its_path: Json  # What it shares with the path's other operations.

    def __str__(self) -> str:
        return f"{self.method.upper()} {self.path}"


@dataclass(frozen=True, slots=True)
class Document:
    root: Json
    address: str = ""  # Where it was fetched from.

    def followed(self, node: Any) -> Json:
        """What a `$ref` leads to. A description beside it wins."""
        for _ in range(_MAX_HOPS):
            if not isinstance(node, dict):
                raise DefinitionError(f"{node!r:.60} stands where a mapping belongs.")
            if "$ref" not in node:
                return node
            target = self.target(node["$ref"])
            has_description = isinstance(target, dict) and "description" in node
            node = target | {"description": node["description"]} if has_description else target
        raise DefinitionError("a $ref leads round in a circle.")

    def target(self, reference: Any) -> Any:
        if not str(reference).startswith("#"):
            raise DefinitionError(f"the $ref {reference!r:.100} is to another file. Bundle the files into one.")
        found = resolve(self.root, reference)
        if found is None:
            raise DefinitionError(f"the $ref {reference!r:.100} leads nowhere.")
        return found

    def operations_of(self, path: str) -> Iterator[Operation]:
        item = self.followed(self.root["paths"][path] or {})
        for method in METHODS:
            if isinstance(item.get(method), dict):
                yield Operation(method, path, item[method], item)

    def server_of(self, operation: Operation) -> str:
        """The first, with its variables at their defaults. It is relative if nothing says to what."""
        servers = operation.own.get("servers") or operation.of_its_path.get("servers") or self.root.get("servers")
        server: Json = servers[0] if servers else {"url": "/"}
        url = str(server["url"])
        for name, variable in (server.get("variables") or {}).items():
            url = url.replace(f"{{{name}}}", str(variable["default"]))
        return urljoin(self.address, url)


def read(spec: Mapping[str, Any] | str | os.PathLike[str]) -> Document:
    if isinstance(spec, Mapping):
        return Document(_checked(dict(spec)))
    if not isinstance(spec, str | os.PathLike):
        raise DefinitionError(f"an OpenAPI description is given as a path, a URL or a dict, not {spec!r:.60}.")
    if isinstance(spec, str) and spec.startswith(("http://", "https://")):
        address, text = spec, _fetched(spec)
        path = Path("openapi.json" if text.lstrip().startswith("{") else "openapi.yaml")
    else:
        address, path = "", Path(spec).expanduser().resolve()
        text = documents.read_text(path)
    found = documents.parse(path, text)
    try:
        return Document(_checked(found[0] if len(found) == 1 else None), address)
    except DefinitionError as error:
        raise documents.FileError(path, None, str(error)) from None


def _checked(root: Any) -> Json:
    other_formats.refuse_known(root)
    if not other_formats.is_openapi(root):
        raise DefinitionError("this is no OpenAPI description, which is one mapping with the key 'openapi'.")
    if not f"{root['openapi']}.0".startswith(("3.0", "3.1")):
        raise DefinitionError(f"this is OpenAPI {root['openapi']}, and only 3.0 and 3.1 are taken.")
    if not isinstance(root.get("paths"), dict) or not root["paths"]:
        raise DefinitionError("this OpenAPI description has no 'paths', and so no operations.")
    return dict(root)


def _fetched(url: str) -> str:
    content = bytearray()
    try:
        with httpx.stream("GET", url, verify=tls(), timeout=30, follow_redirects=True) as response:
            if not response.is_success:
                raise DefinitionError(f"The request for the description was answered with {response.status_code}.")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > documents.MAX_FILE_BYTES:
                    raise DefinitionError(f"The description is past the limit of {documents.MAX_FILE_BYTES:,} bytes.")
        return documents.decode(bytes(content))
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeDecodeError) as error:
        raise DefinitionError(f"The description could not be fetched: {type(error).__name__}. Check its URL.") from None
