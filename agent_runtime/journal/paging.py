"""The tool with which a model reads past an excerpt."""

from typing import Annotated

from pydantic import Field

from agent_runtime.checkpointers.runs import calls
from agent_runtime.journal import excerpts
from agent_runtime.journal.run_journal import this_journal
from agent_runtime.registry import ToolError, create_langgraph_tool


def _read(
    result_id: Annotated[str, Field(description="From the note at the end of the excerpt.", pattern="^[0-9a-f]{32}$")],
    offset: Annotated[int, Field(description="The character to start from.", ge=0)] = 0,
) -> str:
    """Read more of a tool result that was too long to show whole."""
    journal = this_journal()
    found = calls.of_thread(journal.lease.database, journal.lease.key, id=result_id)
    if not found:
        raise ToolError("There is no result with that id in this conversation.")
    text = excerpts.whole_text(found[0].result, found[0].note)
    return excerpts.page(text, min(offset, len(text)), journal.program.max_result_chars, result_id)


READ_RESULT = create_langgraph_tool(
    {"name": excerpts.READ_TOOL, "handler": _read, "role": "observer", "read_only": True}
)
