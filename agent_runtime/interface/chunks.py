"""Passing LangGraph's stream on to its caller, in the modes and the shape that the caller asked for."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from agent_runtime.compat.running_task import INTERRUPT
from agent_runtime.execution.reader import Pass, Reader
from agent_runtime.journal import interrupts

_OUR_KEYS = "__agent_runtime_"


class Chunk(NamedTuple):
    namespace: tuple[str, ...]
    mode: str
    data: Any
    interrupts: tuple[Interrupt[Any], ...] | None = None  # None unless it tells of a pause. Not a part of `data`.


class CallersStream:
    """From the first sign of a pause, chunks are held until the run has let go of its thread.

    So nobody is shown a request before it is stored, and a caller can answer it the moment that it comes.
    """

    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self.held: list[Chunk] = []
        self.state: Any = None
        asked = options["stream_mode"]
        self.modes = [asked] if isinstance(asked, str) else list(asked)
        self._is_v2 = options.get("version") == "v2"

    def read(self, raw: Any) -> Chunk:
        """LangGraph was asked for a list of modes, which is the only way in which its chunks differ from ours."""
        if self._is_v2:
            chunk = Chunk(raw["ns"], raw["type"], raw["data"], raw.get("interrupts") or None)
        elif self.options.get("subgraphs"):
            chunk = Chunk(*raw)
        else:
            chunk = Chunk((), *raw)
        if chunk.mode == "checkpoints":
            return chunk._replace(data=_without_our_keys(chunk.data))
        if chunk.mode == "debug" and chunk.data["type"] == "checkpoint":
            return chunk._replace(data={**chunk.data, "payload": _without_our_keys(chunk.data["payload"])})
        if chunk.mode in ("values", "updates") and isinstance(chunk.data, dict) and INTERRUPT in chunk.data:
            data = dict(chunk.data)
            return chunk._replace(data=data, interrupts=tuple(data.pop(INTERRUPT)))
        return chunk

    def shaped(self, chunk: Chunk) -> Any:
        if self._is_v2 and chunk.mode == "values":
            return {"type": "values", "ns": chunk.namespace, "data": chunk.data, "interrupts": chunk.interrupts or ()}
        data = chunk.data
        if chunk.interrupts is not None:
            data = {**data, INTERRUPT: chunk.interrupts}
        if self._is_v2:
            return {"type": chunk.mode, "ns": chunk.namespace, "data": data}
        prefix: list[Any] = []
        if self.options.get("subgraphs"):
            prefix.append(chunk.namespace)
        if isinstance(self.options["stream_mode"], list):
            prefix.append(chunk.mode)
        if prefix:
            return (*prefix, data)
        return data

    def rest(self, ours: Sequence[Interrupt[Any]]) -> Iterator[Any]:
        """What was held. `ours` is what the run's calls wait for, and takes the place of what each task raised."""
        unseen = {interrupt.id: interrupt for interrupt in ours}
        questions = {interrupt.id for interrupt in ours if not interrupts.is_review(interrupt)}
        for chunk in self.held:
            if chunk.interrupts:
                kept = tuple(one for one in chunk.interrupts if not interrupts.is_ours(one) or one.id in questions)
                if not kept:
                    continue
                chunk = chunk._replace(interrupts=kept)
                unseen = {id: one for id, one in unseen.items() if one not in kept or chunk.namespace}
            if chunk.mode in self.modes:
                yield self.shaped(chunk)
        if unseen:
            yield from self._telling_of(tuple(unseen.values()))

    def _telling_of(self, waits: tuple[Interrupt[Any], ...]) -> Iterator[Any]:
        state = self.state
        if not self._is_v2:
            state = _beside_interrupts(state)
        for chunk in (Chunk((), "updates", {}, waits), Chunk((), "values", state, waits)):
            if chunk.mode in self.modes:
                yield self.shaped(chunk)


def _beside_interrupts(state: Any) -> dict[str, Any]:
    """Only a dict has room for them."""
    if isinstance(state, dict):
        return state
    return {}


def _without_our_keys(checkpoint: dict[str, Any]) -> dict[str, Any]:
    """LangGraph takes only its own private keys out of the configs that it shows."""
    shown = dict(checkpoint)
    for name in ("config", "parent_config"):
        config = checkpoint.get(name)
        if config:
            where = {key: value for key, value in config["configurable"].items() if not key.startswith(_OUR_KEYS)}
            shown[name] = {**config, "configurable": where}
    return shown


class CallersReader(Reader):
    def __init__(
        self, config: RunnableConfig, stream: CallersStream, deliver: Callable[[Any], Awaitable[None]]
    ) -> None:
        super().__init__(config, {})
        self._stream = stream
        self._deliver = deliver

    def begin_pass(self) -> dict[str, Any]:
        self._stream.held.clear()
        modes = list({*self._stream.modes, "values", "updates"})
        return {"config": self._next_config(), **self._stream.options, "stream_mode": modes}

    async def take(self, raw: Any, ended: Pass) -> None:
        stream = self._stream
        chunk = stream.read(raw)
        if not chunk.namespace and chunk.mode == "values":
            ended.take("values", chunk.data)
            stream.state = chunk.data
        elif not chunk.namespace and chunk.mode == "updates" and chunk.interrupts is not None:
            ended.take("updates", {INTERRUPT: chunk.interrupts})
        if stream.held or ended.is_held_up or (chunk.interrupts is not None and not self._may_go_on(chunk)):
            stream.held.append(chunk)
        elif chunk.mode in stream.modes:
            await self._deliver(stream.shaped(chunk))

    def forget_unsaved(self, ended: Pass) -> None:
        super().forget_unsaved(ended)
        stream = self._stream
        stream.state = ended.state
        held, stream.held = stream.held, []
        for chunk in held:
            if chunk.mode == "values" and chunk.interrupts and not chunk.namespace:
                stream.held.append(chunk._replace(data=_beside_interrupts(ended.state)))
            elif chunk.mode == "custom" or (chunk.mode == "updates" and chunk.interrupts):
                stream.held.append(chunk)

    def _may_go_on(self, chunk: Chunk) -> bool:
        """After a subgraph's breakpoint, the root graph tells of the pause itself."""
        return bool(chunk.namespace) and not chunk.interrupts
