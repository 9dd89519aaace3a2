"""Making the settings of a run from a request, and refusing what a client may not say."""

from collections.abc import Iterator
from typing import Any

import httpx
from langgraph.constants import END

from agent_runtime.checkpointers.graph.redaction import is_secret_name
from agent_runtime.interface.settings import Settings
from agent_runtime.registry.errors import suggestion
from agent_runtime.runner import factory_of
from agent_runtime.server.langgraph_api import shapes
from agent_runtime.server.langgraph_api.routing import Api
from agent_runtime.server.replies import Refused

_ADDRESS = ("thread_id", "checkpoint_id", "checkpoint_ns", "checkpoint_map")
_USUAL_PORTS = {"http": 80, "https": 443}
_OURS = ("__", "langgraph_auth")  # How the keys begin that LangGraph and the runtime go by.


def settings_for(api: Api, assistant: dict[str, Any], body: shapes.RunOptions, *, is_temporary: bool) -> Settings:
    graph_id = assistant["graph_id"]
    own, given = assistant["config"], config_of(api, graph_id, body.config, body.context)
    config = own | given | {"configurable": own.get("configurable", {}) | given.get("configurable", {})}
    for name in ("interrupt_before", "interrupt_after"):
        if getattr(body, name) != "*":
            check_nodes(api, graph_id, name, getattr(body, name) or [])
    if body.webhook is not None:
        _check_webhook(api, body.webhook)
    return Settings(
        graph_id=graph_id,
        assistant_id=assistant["assistant_id"],
        metadata=body.metadata,
        config=config,
        context=assistant["context"] | body.context or None,
        user=api.user,
        stream_mode=list(body.stream_mode),
        stream_subgraphs=body.stream_subgraphs,
        is_temporary=is_temporary,
        interrupt_before=body.interrupt_before,
        interrupt_after=body.interrupt_after,
        webhook=body.webhook,
        multitask_strategy=body.multitask_strategy,
    )


def config_of(api: Api, graph_id: str, config: shapes.Config, context: dict[str, Any]) -> dict[str, Any]:
    """Without the address of a thread or a checkpoint."""
    program = factory_of(api.app(graph_id)).program
    if context and program.find_context is not None:
        raise Refused(403, f"context: the app {graph_id!r} gives its runs their context, so a client cannot.")
    if (config.recursion_limit or 0) > program.recursion_limit and program.make_anew is None:
        raise ValueError(f"config.recursion_limit: the app {graph_id!r} allows at most {program.recursion_limit:,}.")
    for where, values in (("config.configurable", config.configurable), ("context", context)):
        for name in values:
            if name.startswith(_OURS) or (where == "context" and name in _ADDRESS):
                raise Refused(403, f"{where}.{name[:80]}: only the server may set this.")
        for name in _secrets_in(values):
            raise ValueError(
                f"{where}: {name[:80]} seems to hold a secret, and a run's settings are stored. "
                "Put it in the server's environment."
            )
    given = config.model_dump(exclude_defaults=True)
    if config.configurable:
        given["configurable"] = {name: value for name, value in config.configurable.items() if name not in _ADDRESS}
    return given


def address_in(thread_id: str, checkpoint: shapes.Checkpoint | None, checkpoint_id: str | None) -> dict[str, Any]:
    """Empty for the newest checkpoint of the root graph."""
    checkpoint = checkpoint or shapes.Checkpoint()
    if checkpoint.thread_id not in (None, thread_id):
        raise ValueError(f"The request is for thread {thread_id!r}, and also names {checkpoint.thread_id!r:.80}.")
    where = checkpoint.model_dump(exclude={"thread_id"})
    where["checkpoint_id"] = checkpoint.checkpoint_id or checkpoint_id
    return {name: value for name, value in where.items() if value}


def start_of(thread_id: str, body: shapes.NewRun) -> dict[str, Any] | None:
    in_config = {name: value for name, value in body.config.configurable.items() if name in _ADDRESS}
    where = address_in(thread_id, shapes.Checkpoint(**in_config), None)
    where |= address_in(thread_id, body.checkpoint, body.checkpoint_id)
    return where if "checkpoint_id" in where else None


def command_of(api: Api, graph_id: str, command: shapes.Command | None) -> dict[str, Any] | None:
    if command is None:
        return None
    if command.resume is None and not (command.update or command.goto):
        raise ValueError("command: it needs a resume, an update or a goto.")
    nodes = [one if isinstance(one, str) else one.node for one in command.goto]
    check_nodes(api, graph_id, "command.goto", [node for node in nodes if node != END])
    return command.model_dump(mode="json")


def check_nodes(api: Api, graph_id: str, option: str, nodes: list[str]) -> None:
    program = factory_of(api.app(graph_id)).program
    for node in nodes:
        if node not in program.graph.nodes and program.make_anew is None:
            raise ValueError(
                f"{option}: {graph_id!r} has no node {node!r:.80}. {suggestion(node, program.graph.nodes)}"
            )


def _secrets_in(values: dict[str, Any], *, under_a_secret_name: bool = False) -> Iterator[str]:
    for name, value in values.items():
        is_secret = under_a_secret_name or is_secret_name(name)
        if isinstance(value, dict):
            yield from _secrets_in(value, under_a_secret_name=is_secret)
        elif isinstance(value, list):
            for item in value:
                yield from _secrets_in({name: item}, under_a_secret_name=is_secret)
        elif is_secret and isinstance(value, str) and value:
            yield name


def _check_webhook(api: Api, text: str) -> None:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        raise ValueError("webhook: it is no URL.") from None
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise ValueError("webhook: it must begin with https:// or http://, name a host, and hold no password.")
    host = url.netloc.decode()  # With its port, unless that is the scheme's own.
    with_port = f"{host}:{_USUAL_PORTS[url.scheme]}" if url.port is None else host
    if host not in api.host.webhook_hosts and with_port not in api.host.webhook_hosts:
        raise Refused(
            403, f"webhook: the host {host[:300]} is not allowed. Start the server with --allow-webhook-host."
        )
