"""LangGraph's chunks as the events that its server's clients know."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessageChunk, message_chunk_to_message

from agent_runtime.interface.outbox import BEGIN, END, Item
from agent_runtime.server.langgraph_api.following import GAP

Event = tuple[str, Any]

_TOOL_EVENTS = {  # Each of LangGraph's: its name here, and the two names of what it holds.
    "tool-started": ("on_tool_start", "input", "input"),
    "tool-output-delta": ("on_tool_event", "delta", "data"),
    "tool-finished": ("on_tool_end", "output", "output"),
    "tool-error": ("on_tool_error", "message", "error"),
}


class Translator:
    """For one run. It must be given all of the run's items, in order, since some events build on earlier ones."""

    def __init__(self, modes: Sequence[str], *, subgraphs: bool) -> None:
        self._modes = modes
        self._subgraphs = subgraphs
        self._messages: dict[str, AIMessageChunk | None] = {}  # As far as each has come.
        self._tools: dict[str, list[str]] = {}  # The names of those under way, by the ids of their calls.
        self._calls: dict[str, str] = {}  # By the ids of their tasks.
        self._running: dict[tuple[str, ...], None] = {}  # The namespaces of subgraphs.

    def events_of(self, item: Item) -> Iterator[Event]:
        mode, namespace, data = item.mode, item.namespace, item.data
        if mode == BEGIN:
            self._tools.clear()
            yield "metadata", data
        elif mode == GAP:
            yield "gap", {"reason": "expired"}
        elif mode == END:
            yield from self._ends_of(list(self._running), "failed" if data["error"] else "interrupted", data["error"])
            if data["error"]:
                yield "error", data["error"]
        else:
            if mode == "tasks" and "lifecycle" in self._modes:
                yield from self._lifecycle(tuple(namespace), data)
            if self._subgraphs or not namespace:
                yield from (("|".join([name, *namespace]), part) for name, part in self._of_mode(mode, data))

    def _of_mode(self, mode: str, data: Any) -> Iterator[Event]:
        if mode == "messages":
            if "messages-tuple" in self._modes:
                yield "messages", data
            if "messages" in self._modes:
                yield from self._whole_messages(*data)
        elif mode == "tools" and mode in self._modes:
            yield from self._of_a_tool(data)
        elif mode in self._modes:
            yield mode, data

    def _of_a_tool(self, data: dict[str, Any]) -> Iterator[Event]:
        """A tool that wraps another starts and ends twice under one id. Only the outer one is told of."""
        call_id, (event, theirs, ours) = data["tool_call_id"], _TOOL_EVENTS[data["event"]]
        under_way = self._tools.setdefault(call_id, [])
        if event == "on_tool_start":
            under_way.append(data["tool_name"])
        if len(under_way) <= 1 or event == "on_tool_event":
            yield (
                "tools",
                {"event": event, "toolCallId": call_id, "name": next(iter(under_way), ""), ours: data.get(theirs)},
            )
        if event in ("on_tool_end", "on_tool_error"):
            del under_way[-1:]

    def _whole_messages(self, message: dict[str, Any], metadata: dict[str, Any]) -> Iterator[Event]:
        """The older mode, in which each event has all of the message so far."""
        id = message["id"]
        if id not in self._messages:
            self._messages[id] = None
            yield "messages/metadata", {id: {"metadata": metadata}}
        if message["type"] != "AIMessageChunk":
            yield "messages/complete", [message]
            return
        earlier, chunk = self._messages[id], AIMessageChunk(**message)
        whole = self._messages[id] = chunk if earlier is None else earlier + chunk
        yield "messages/partial", [message_chunk_to_message(whole)]

    def _lifecycle(self, namespace: tuple[str, ...], task: dict[str, Any]) -> Iterator[Event]:
        """A subgraph starts with its first task, and ends with the task that runs it."""
        if namespace and namespace not in self._running:
            self._running[namespace] = None
            yield self._of_subgraph(namespace, "started")
        if "result" not in task:
            given = task.get("input")
            call = given[0] if isinstance(given, list) and given else isinstance(given, dict) and given.get("tool_call")
            if isinstance(call, dict) and call.get("type") == "tool_call":
                self._calls[task["id"]] = call["id"]
            return
        its_own = [one for one in self._running if _task_of(one) == task["id"]]
        if task.get("error"):
            yield from self._ends_of(its_own, "failed", {"error": "Error", "message": task["error"]})
        else:
            yield from self._ends_of(its_own, "interrupted" if task.get("interrupts") else "completed", None)

    def _ends_of(self, namespaces: list[tuple[str, ...]], how: str, error: Any) -> Iterator[Event]:
        for namespace in reversed(namespaces):
            del self._running[namespace]
            name, data = self._of_subgraph(namespace, how)
            yield name, data | ({"error": error} if error else {})

    def _of_subgraph(self, namespace: tuple[str, ...], event: str) -> Event:
        data: dict[str, Any] = {"event": event, "namespace": namespace}
        if _task_of(namespace) in self._calls:
            data["tool_call_id"] = self._calls[_task_of(namespace)]
        return "|".join(["lifecycle", *namespace]), data


def _task_of(namespace: tuple[str, ...]) -> str:
    return next((part.partition(":")[2] for part in reversed(namespace) if ":" in part), "")
