"""From a tool's dict to its `Definition`. Every error names the tool and the key."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, cast, get_args

from langchain_core.tools import BaseTool

from agent_runtime.registry.calling import langchain_tools
from agent_runtime.registry.calling.structured import RegistryTool
from agent_runtime.registry.classes.base import ToolClass
from agent_runtime.registry.classes.table import is_built_in, tool_class
from agent_runtime.registry.definition import controls, entries, functions, templates
from agent_runtime.registry.definition import fixed as fixed_arguments
from agent_runtime.registry.definition.definition import Definition, OnCrash, Origin
from agent_runtime.registry.definition.entries import SCHEMA_KEYS
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.registry.errors import DefinitionError, ToolError, suggestion
from agent_runtime.registry.files import imports
from agent_runtime.registry.schema import params
from agent_runtime.registry.schema.results import as_text
from agent_runtime.registry.schema.subschemas import Json
from agent_runtime.registry.schema.validation import compile_schema, standardize

_BODY_KEYS = ("handler", "class", "tool_class")
POLICY_KEYS = (
    "fixed",
    "enabled",
    "role",
    "approval",
    "limits",
    "read_only",
    "on_crash",
    "reconcile",
    "timeout",
    "retries",
    "max_calls",
)
KEYS = ("name", "description", "display_name", *SCHEMA_KEYS, *_BODY_KEYS, "conf", *POLICY_KEYS, "strict", "required")
_OTHER_FORMATS_KEYS = (  # noqa: SIM905
    "type title auth annotations outputSchema output_schema response returns _meta icons execution displayName "
    "cache_control input_examples examples defer_loading allowed_callers eager_input_streaming $schema"
).split()
_NEVER_BLANK = ("approval", "limits", "enabled", "role")  # Left blank, one of these guards would be off unseen.


def parse(origin: Origin) -> Definition:
    return _Parser(entries.name_of(origin.tool), origin).parse()


def origin_of(tool: dict[str, Any], where: Origin) -> Origin:
    """`where` gives all of an origin but its dict."""
    ours = tool.get("handler")
    if not isinstance(ours, RegistryTool):
        return replace(where, tool=tool)
    # One of our own tools keeps its policies, and is journalled once rather than twice.
    earlier: Origin = ours.definition.origin
    changes = {key: value for key, value in tool.items() if key != "handler" and (key, value) != ("name", ours.name)}
    return replace(earlier, tool=earlier.tool | changes, toolkit=where.toolkit or earlier.toolkit)


class _Parser:
    def __init__(self, name: str, origin: Origin) -> None:
        self.name = name
        self.origin = origin
        # A key with nothing after it, as YAML and JSON exports leave them, is a key left out.
        self.tool = {key: value for key, value in origin.tool.items() if value is not None or key in _NEVER_BLANK}
        for key in origin.tool:
            if key not in KEYS and key not in _OTHER_FORMATS_KEYS and not str(key).startswith("x-"):
                raise DefinitionError(f"Tool {name!r}: unknown key {key!r}. {suggestion(key, KEYS)}", key=key)

    def parse(self) -> Definition:
        body_key = self.one_of(_BODY_KEYS)
        if body_key is None:
            raise DefinitionError(f"Tool {self.name!r} has no 'handler'. Give it a function, or a 'class'.")
        if body_key == "handler" and self.tool.get("conf"):
            raise DefinitionError(
                f"Tool {self.name!r}: 'conf' is for a 'class'. Give a handler its settings in 'fixed'."
            )
        instance = None
        if body_key != "handler":
            instance = self.instance(body_key)
        fixed = dict(self.typed("fixed", Mapping, {}, "a dict of argument names and values"))
        schema_key = self.one_of(SCHEMA_KEYS)
        function: Any = None
        parameters: list[inspect.Parameter] = []
        if body_key == "handler":
            function, parameters = self.handler_and_parameters()
        with self.key(schema_key or body_key):
            unfixed = [parameter for parameter in parameters if parameter.name not in fixed]
            declared, converters = self.declared_schema(schema_key, function, unfixed)
        if "required" in self.tool:
            with self.key("required"):
                params.require(
                    declared, self.tool["required"], replaces=isinstance(self.tool.get(schema_key or ""), list)
                )
        with self.key(schema_key or body_key):
            whole = compile_schema(
                declared,
                takes_others=functions.takes_others(parameters, declared, fixed),
                local_times=schema_key in (None, "params"),
            )
        with self.key("fixed"):
            known = [parameter.name for parameter in parameters]
            known += templates.argument_names(repr(self.tool.get("conf")), {})
            fixed_arguments.check(whole, fixed, known.__contains__)
            schema = fixed_arguments.without(whole, fixed)
        if schema_key == "params":
            params.warn_of_broken_defaults(self.name, schema)
        names = {**dict.fromkeys(fixed), **whole.properties}
        handler: Any = function
        if instance is not None:
            with self.key("conf"):
                instance.check(names)
            handler = instance.run
            if not is_built_in(type(instance)):
                handler = _ErrorKeyRaises(handler)
        elif function is not None and not isinstance(function, BaseTool):
            with self.key("handler"):
                functions.check_fit(parameters, list(names), closed=whole.others == "none")
            handler = _ByKeyword(function)
            converters = converters | functions.converters_of(parameters, also=fixed)
        with self.key("role"):
            role = role_name(self.tool.get("role", "operator"))
        read_only = self.read_only(instance)
        body = instance.run if instance else function
        return Definition(
            origin=self.origin,
            name=self.name,
            description=self.typed("description", str, "", "text") or _own_description(function),
            schema=schema,
            converters=converters,
            handler=handler,
            is_async=inspect.iscoroutinefunction(body),
            fixed=fixed,
            fixed_converters=fixed_arguments.converters(whole, fixed, converters),
            enabled=self.typed("enabled", bool, True, "true or false"),
            role=role,
            approval=self.approval(),
            terms=self.terms(),
            limits=self.limits(names if whole.others == "none" else None),
            read_only=read_only,
            on_crash=self.on_crash(read_only),
            reconcile=self.reconcile(),
            timeout=self.number("timeout", float, 1e-9, "a number of seconds above 0"),
            retries=self.number("retries", int, 0, "a whole number, 0 or more") or 0,
            max_calls=self.number("max_calls", int, 0, "a whole number, 0 or more"),
            strict=self.typed("strict", bool, False, "true or false"),
            close=instance.close if instance else None,
        )

    def instance(self, key: str) -> ToolClass:
        """The tool's class, set up. What the class supplies fills the keys that the dict leaves out."""
        resources, folder = self.origin.resources, self.origin.folder
        with self.key(key):
            cls = tool_class(self.tool[key], resources, folder)
        self.typed("conf", Mapping, {}, "a dict of settings")
        with self.key("conf"):
            instance = cls(self.tool, resources, folder)
        has_schema = any(self.tool.get(name) for name in SCHEMA_KEYS)
        if not has_schema and instance.defaults.keys() & SCHEMA_KEYS:
            self.tool = {name: value for name, value in self.tool.items() if name not in SCHEMA_KEYS}
        defaults = {
            name: value for name, value in instance.defaults.items() if not (has_schema and name in SCHEMA_KEYS)
        }
        self.tool = defaults | self.tool
        return instance

    def handler_and_parameters(self) -> tuple[Any, list[inspect.Parameter]]:
        """A LangChain tool has no parameters here. A function that asks for injected arguments is made into one."""
        function = self.function("handler")
        if isinstance(function, BaseTool):
            return function, []
        parameters = functions.signature_of(function)
        if langchain_tools.asks_for_injection(parameters):
            return langchain_tools.from_function(function, self.name), []
        return function, parameters

    def declared_schema(
        self, key: str | None, function: Any, parameters: list[inspect.Parameter]
    ) -> tuple[Json, dict[str, Callable[[Any], Any]]]:
        if key == "params" or (key == "parameters" and isinstance(self.tool[key], list)):
            return params.schema_of(self.tool[key])
        if key is not None:
            return params.of_schema_key(key, self.tool[key])
        if isinstance(function, BaseTool):
            return standardize(langchain_tools.schema_of(function)), {}
        if not parameters:
            return params.schema_of([])
        return standardize(functions.schema_of(function, parameters)), {}

    def approval(self) -> bool | Callable[[Json], Any]:
        value = self.tool.get("approval", False)
        if isinstance(value, Mapping):  # Its rule is read as one that stood there alone.
            return _Parser(self.name, replace(self.origin, tool={"approval": value.get("when", True)})).rule()
        return self.rule()

    def rule(self) -> bool | Callable[[Json], Any]:
        value = self.tool.get("approval", False)
        if callable(value) or (isinstance(value, str) and ":" in value):
            return cast(Callable[[Json], Any], self.function("approval", takes=("args",)))
        return bool(self.typed("approval", bool, False, "true, false, a function of the arguments, or a dict"))

    def terms(self) -> controls.Terms | None:
        if not isinstance(self.tool.get("approval"), Mapping):
            return None
        with self.key("approval"):
            return controls.terms_of(self.tool["approval"])

    def limits(self, arguments: Mapping[str, Any] | None) -> tuple[controls.Limit, ...]:
        with self.key("limits"):
            return controls.limits_of(self.tool.get("limits", ()), arguments)

    def read_only(self, instance: ToolClass | None) -> bool:
        by_class = instance is not None and bool(instance.read_only)
        read_only = bool(self.typed("read_only", bool, by_class, "true or false"))
        if instance is not None and read_only != by_class and "read_only" in instance.conf:
            raise DefinitionError(
                f"Tool {self.name!r}: 'read_only' says one thing beside 'conf', and another inside it. Keep one.",
                key="read_only",
            )
        return read_only

    def on_crash(self, read_only: bool) -> OnCrash:
        default = "retry" if read_only else "ask"
        value = self.tool.get("on_crash", default)
        if value not in get_args(OnCrash):
            raise self.wrong("on_crash", "'retry', 'ask' or 'report'")
        return cast(OnCrash, value)

    def reconcile(self) -> Any:
        if "reconcile" not in self.tool:
            return None
        return self.function("reconcile", takes=("call", "args"))

    def function(self, key: str, takes: tuple[str, ...] = ()) -> Any:
        found = self.tool[key]
        if isinstance(found, str):
            with self.key(key):
                found = imports.find(found, self.origin.folder)
        if not callable(found) and not (key == "handler" and isinstance(found, BaseTool)):
            raise self.wrong(key, "a function, or text such as 'module:function' or 'file.py:function'")
        if takes:
            try:
                inspect.signature(found).bind(*takes)
            except TypeError:
                raise self.wrong(key, f"a function of ({', '.join(takes)})") from None
            except ValueError:  # A built-in that does not say what it takes.
                pass
        return found

    def number(self, key: str, kind: type, least: float, wanted: str) -> Any:
        if isinstance(self.tool.get(key), str):
            with suppress(ValueError):
                self.tool[key] = kind(self.tool[key])
        value = self.typed(key, (int, kind), None, wanted)
        if value is not None and (isinstance(value, bool) or not least <= value < math.inf):
            raise self.wrong(key, wanted)
        return value

    def typed(self, key: str, kind: Any, default: Any, wanted: str) -> Any:
        if key in self.tool and not isinstance(self.tool[key], kind):
            raise self.wrong(key, wanted)
        return self.tool.get(key, default)

    def one_of(self, keys: tuple[str, ...]) -> str | None:
        present = [key for key in keys if key in self.tool]
        if len(present) > 1:
            raise DefinitionError(f"Tool {self.name!r} has both {present[0]!r} and {present[1]!r}. Keep one.")
        return present[0] if present else None

    def wrong(self, key: str, wanted: str) -> DefinitionError:
        return DefinitionError(
            f"Tool {self.name!r}, key {key!r}: it must be {wanted}, not {self.tool[key]!r:.60}.", key=key
        )

    @contextmanager
    def key(self, key: str) -> Iterator[None]:
        try:
            yield
        except DefinitionError as error:
            if str(error).startswith(f"Tool {self.name!r}"):
                raise
            raise DefinitionError(
                f"Tool {self.name!r}, key {key!r}: {error}", key=error.key or key
            ) from error.__cause__


class _ByKeyword:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, args: Json) -> Any:
        return self._function(**args)


class _ErrorKeyRaises:
    def __init__(self, run: Callable[[Json], Any]) -> None:
        self._run = run

    def __call__(self, args: Json) -> Any:
        result = self._run(args)
        if inspect.isawaitable(result):
            return self._awaited(result)
        return self._checked(result)

    async def _awaited(self, result: Any) -> Any:
        return self._checked(await result)

    def _checked(self, result: Any) -> Any:
        if isinstance(result, dict) and result.get("error") is not None:
            raise ToolError(as_text(result["error"]))
        return result


def _own_description(function: Any) -> str:
    if isinstance(function, BaseTool):
        return function.description
    if function is None:
        return ""
    return functions.description_of(function)
