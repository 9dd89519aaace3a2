"""A TranscriptChannel is stored as its plain list of messages, since any list takes linear room here.

The channel hands over only what has changed since the parent checkpoint. Once it has been loaded from a plain list, it
hands over plain lists.
"""

from collections.abc import Callable, Mapping
from typing import Any

from agent_runtime.checkpointers.compat.langgraph_values import transcript_change
from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.graph.threads import Thread, Transcript


def with_whole_lists(
    thread: Thread, ns: str, parent_id: str | None, checkpoint: Mapping[str, Any], read_parent: Callable[[str], Any]
) -> Mapping[str, Any]:
    """A copy, since LangGraph goes on using its own. `read_parent` gives a channel's stored value, or None."""
    values = dict(checkpoint["channel_values"])
    for channel, value in checkpoint["channel_values"].items():
        change = transcript_change(value)
        if change is None:
            continue
        last = thread.last_transcript(ns, channel)
        if change.kept == 0:
            earlier = []
        elif last is not None and last.checkpoint_id == parent_id:
            earlier = last.messages
        else:
            earlier = read_parent(channel)
        if not isinstance(earlier, list) or len(earlier) < change.kept:
            raise StorageError(
                f"The TranscriptChannel {channel!r} of thread {thread.thread_id!r} builds on messages that its parent "
                "checkpoint does not hold. Do not delete or prune a thread while its graph is running. To copy a "
                "checkpoint from another saver, put the list of messages in place of its pointer."
            )
        values[channel] = earlier[: change.kept] + change.added
        thread.remember_transcript(ns, channel, Transcript(checkpoint["id"], values[channel]))
    return {**checkpoint, "channel_values": values}
