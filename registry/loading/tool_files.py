"""Loading tools from a file or a folder. Every fault in every file is reported at once."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from agent_runtime.registry.definition import entries, other_formats
from agent_runtime.registry.definition.definition import Definition, Origin
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files import documents, imports
from agent_runtime.registry.files.documents import FileError
from agent_runtime.registry.loading import discovery
from agent_runtime.registry.parsing import parse
from agent_runtime.registry.schema.data import as_list
from agent_runtime.registry.toolkit import Toolkit

_SUFFIXES = (*documents.SUFFIXES, ".py")
_LISTING_KEYS = ("tools", "name", "description", "guidelines", "resources", "nextCursor", "_meta", "$schema")

# Loaded whole, it would give the operations that some other file has left out or guarded.
_UNNAMED_SPEC = (
    "this is an OpenAPI description, and no tool file names it. Add one with `toolkit: openapi` and `spec: {}`, "
    "or begin this file's name with _ to have it passed over."
)

Origins = Callable[[Any, Origin], Iterator[Origin]]


def is_preset(document: Any) -> bool:
    if not isinstance(document, dict) or entries.has_body(document):
        return False
    model = document.get("model")
    return isinstance(model, str) or (isinstance(model, dict) and not entries.has_body(model))


class Loader:
    """`origins` turns anything that a registry takes into its tools' origins."""

    def __init__(self, resources: Mapping[str, Any], origins: Origins) -> None:
        self.definitions: dict[str, Definition] = {}
        self.errors: list[str] = []
        self.read: set[Path] = set()
        self._resources = resources
        self._origins = origins
        self._specs_in_folders: set[Path] = set()
        self._specs_named: set[Path] = set()

    def load(self, path: Path) -> None:
        self._path(path.expanduser().resolve(), self._resources)
        for file in sorted(self._specs_in_folders - self._specs_named):
            self.report(file, None, FileError(file, None, _UNNAMED_SPEC.format(file.name)))

    def report(self, file: Path, name: object, error: DefinitionError) -> None:
        if not isinstance(error, FileError):
            error = FileError(file, documents.line_of(documents.read_text(file), name, error.key), str(error))
        if str(error) not in self.errors:
            self.errors.append(str(error))

    def _path(self, path: Path, resources: Mapping[str, Any]) -> None:
        if path.is_dir():
            for file in sorted(_files_in(path)):
                self._file(file, resources, in_folder=True)
        elif not path.exists():
            self.report(path, None, FileError(path, None, "there is no such file or folder."))
        elif path.suffix.lower() not in _SUFFIXES:
            self.report(path, None, FileError(path, None, f"a tool file ends in one of {', '.join(_SUFFIXES)}."))
        else:
            self._file(path, resources, in_folder=False)

    def _file(self, file: Path, resources: Mapping[str, Any], *, in_folder: bool) -> None:
        if file in self.read:
            return
        self.read.add(file)
        where = Origin({}, resources, file.parent, file)
        try:
            if file.suffix.lower() == ".py":
                for found in discovery.found_in(imports.run_file(file)):
                    self._add(found, where)
                return
            for document in documents.parse(file, documents.read_text(file)):
                if other_formats.is_openapi(document) and in_folder:
                    self._specs_in_folders.add(file)
                elif other_formats.is_openapi(document):
                    self._add({"toolkit": "openapi", "spec": document}, where)
                elif not (in_folder and is_preset(document)):  # An agent may be kept beside its tools.
                    self._document(document, where)
        except DefinitionError as error:
            self.report(file, None, error)

    def _document(self, document: Any, where: Origin) -> None:
        other_formats.refuse_known(document)
        stem = where.file.stem if where.file else ""
        if entries.is_toolkit(document) and "tools" not in document:
            self._add(document, where)
            return
        if not isinstance(document, dict) or not (
            is_preset(document) or isinstance(document.get("tools"), list | dict | str)
        ):
            is_nameless = (
                isinstance(document, dict)
                and entries.is_one_tool(document)
                and not document.keys() & {"function", "toolSpec", "toolkit"}
            )
            if is_nameless:
                document = {"name": stem, **document}
            self._add(document, where)
            return
        if not is_preset(document):
            _check_listing_keys(document)
        own = document.get("resources") or {}
        if not isinstance(own, dict):
            raise DefinitionError("'resources' must map names to URLs, paths or models.", key="resources")
        located = {name: documents.located(value, where.folder) for name, value in own.items()}
        where = replace(where, resources=located | dict(where.resources))
        if "guidelines" in document and not is_preset(document):
            toolkit = Toolkit(document.get("name") or stem, (), guidelines=document["guidelines"] or "")
            where = replace(where, toolkit=(toolkit.name, toolkit.guidelines))
        for item in as_list(document.get("tools") or []):
            if isinstance(item, str):
                self._path(documents.path_from(where.folder, item), where.resources)
            else:
                self._add(item, where)

    def _add(self, tools: Any, where: Origin) -> None:
        """One tool at a time, so that a broken one hides no other."""
        assert where.file is not None
        is_listing = type(tools) is dict and not entries.is_one_tool(tools)
        if is_listing:
            parts = [{name: tool} for name, tool in tools.items()]
        elif type(tools) is list:
            parts = tools
        else:
            parts = [tools]
        for part in parts:
            name = next(iter(part)) if is_listing else None
            if type(part) is dict and part.get("toolkit") == "openapi" and isinstance(part.get("spec"), str):
                self._specs_named.add(documents.path_from(where.folder, part["spec"]))
            try:
                for origin in self._origins(part, where):
                    name = origin.tool.get("name")
                    self._keep(parse(replace(origin, file=where.file)))
            except DefinitionError as error:
                self.report(where.file, name, error)
            except Exception as error:  # A user's own class may raise anything, and must hide no other file's faults.
                self.report(where.file, name, DefinitionError(f"{type(error).__name__}: {error}"))

    def _keep(self, new: Definition) -> None:
        earlier = self.definitions.setdefault(new.name, new)
        # One file may import another's tool. It is the same tool, not a second of that name.
        if _likeness(earlier.origin.tool) != _likeness(new.origin.tool):
            assert earlier.origin.file is not None
            raise DefinitionError(f"Tool {new.name!r} is also defined in {earlier.origin.file.name}. Rename one.")


def _check_listing_keys(document: dict[str, Any]) -> None:
    for key in document:
        if key not in _LISTING_KEYS and not key.startswith("x-"):
            raise DefinitionError(f"unknown key {key!r} beside 'tools'. {suggestion(key, _LISTING_KEYS)}", key=key)


def _files_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "_", "~")) or path.name == "node_modules" or (path / "pyvenv.cfg").exists():
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files_in(path)
        elif path.suffix.lower() in _SUFFIXES and path.is_file():
            yield path


def _likeness(tool: Mapping[str, Any]) -> dict[str, Any]:
    """The tool with each function replaced by where it was written, which holds even if its file ran twice."""

    def place(value: Any) -> Any:
        code = getattr(getattr(value, "func", None) or value, "__code__", None)
        is_bound = getattr(value, "__closure__", None) or hasattr(value, "__self__")  # Then its code is not all of it.
        if code and not is_bound:
            return Path(code.co_filename).resolve(), code.co_firstlineno
        return value

    return {key: place(value) for key, value in tool.items()}
