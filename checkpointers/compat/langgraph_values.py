"""Channel values that LangGraph keeps in private classes.

tests/upkeep/test_import.py shows the need for a DeltaChannel's, and tests/checkpointers/test_transcripts.py for a
TranscriptChannel's. LangGraph is imported late, so that the commands that only list runs start quickly.
"""

from typing import Any, NamedTuple

from agent_runtime.checkpointers.errors import StorageError


class TranscriptChange(NamedTuple):
    """A list of messages, as its difference from the list in the parent checkpoint."""

    kept: int  # How many of the parent's messages it starts with.
    added: list[Any]


def delta_snapshot(value: Any) -> Any:
    from langgraph.checkpoint.serde import types

    if not hasattr(types, "_DeltaSnapshot"):
        raise _unsupported("a DeltaChannel's snapshot")
    return types._DeltaSnapshot(value)


def transcript_change(value: Any) -> TranscriptChange | None:
    """None unless the value is what a TranscriptChannel hands a saver in place of its list."""
    cls = type(value)
    # Found by name, so that a class that is new or has moved is refused, rather than stored as if it were the list.
    if not (cls.__name__.startswith("_Transcript") and cls.__module__.startswith("langgraph.")):
        return None
    from langgraph.checkpoint.serde import types

    try:
        if cls is types._TranscriptRef:
            return TranscriptChange(value.head, [])
        if cls is types._TranscriptWrite and value.base + len(value.entries) == value.head:
            return TranscriptChange(value.base, [entry.value for entry in value.entries])
    except AttributeError:
        pass
    raise _unsupported("a TranscriptChannel's messages")


def _unsupported(what: str) -> StorageError:
    return StorageError(
        f"This version of langgraph-checkpoint keeps {what} in another way. In agent-runtime's "
        "source folder, install the tested one: pip install -c constraints.txt langgraph-checkpoint"
    )
