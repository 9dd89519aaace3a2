"""Replies of models that a workflow's nodes, or a tool's own graph, call. No middleware sees those.

So that a mangled call of a registry tool never runs there either, its arguments are replaced in the reply by a mark,
which is saved with the message and which the tool refuses. A `ToolNode` then tells the model, as for any bad argument.
"""

import uuid

from langchain_core.messages import AIMessage, ToolCall, ToolCallChunk

from agent_runtime.model import replies
from agent_runtime.registry.definition.definition import UNUSABLE, known_definitions

UNCHECKED = {UNUSABLE: "its arguments could not be checked"}


def mend(message: AIMessage, fragments: list[ToolCallChunk]) -> list[ToolCall]:
    """Change the reply in place, which the node that waits for it then receives. Returns the calls that were marked."""
    found = list(replies.examine(message, fragments))
    if not any(known_definitions(raw.name) for raw, _, _ in found):
        return []
    calls: list[ToolCall] = []
    for raw, args, problem in found:
        is_usable = raw.id and all(call["id"] != raw.id for call in calls)
        call_id = raw.id if is_usable else f"call_{uuid.uuid4().hex[:24]}"
        calls.append(
            ToolCall(name=raw.name, args={UNUSABLE: problem} if problem else args, id=call_id, type="tool_call")
        )
    if calls != message.tool_calls:
        message.tool_calls, message.invalid_tool_calls = calls, []
    return [call for call in calls if UNUSABLE in call["args"]]
