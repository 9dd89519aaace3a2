"""A DeltaChannel's snapshot, which LangGraph keeps in a private class. tests/upkeep/test_import.py shows the need."""

from typing import Any

from agent_runtime.checkpointers.errors import StorageError


def delta_snapshot(value: Any) -> Any:
    from langgraph.checkpoint.serde import types

    if not hasattr(types, "_DeltaSnapshot"):
        raise StorageError(
            "This version of langgraph-checkpoint keeps a DeltaChannel's snapshot in another way. In agent-runtime's "
            "source folder, install the tested one: pip install -c constraints.txt langgraph-checkpoint"
        )
    return types._DeltaSnapshot(value)
