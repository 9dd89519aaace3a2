"""Replies of models that a workflow's nodes, or a tool's own graph, call. No middleware sees those.

So that a mangled call of a registry tool never runs there either, its arguments are replaced in the reply by a mark,
which is saved with the message and which the tool refuses. A `ToolNode` then tells the model, as for any bad argument.
"""

from collections.abc import Callable

from langchain_core.messages import AIMessage, ToolCall, ToolCallChunk

from agent_runtime.model import replies
from agent_runtime.model.fragments import new_call_id
from agent_runtime.registry.definition.definition import UNUSABLE

UNCHECKED = {UNUSABLE: "its arguments could not be checked"}


def mend(message: AIMessage, fragments: list[ToolCallChunk], is_ours: Callable[[str], bool]) -> list[ToolCall]:
    """Change the reply in place, if it calls a tool of ours. Returns the calls that must not run."""
    found = list(replies.examine(message, fragments))
    calls: list[ToolCall] = []
    for raw, args, problem in found:
        call_id = raw.id
        if not call_id or any(call["id"] == call_id for call in calls):
            call_id = new_call_id()
        if problem:
            args = {UNUSABLE: problem}
        calls.append(ToolCall(name=raw.name, args=args, id=call_id, type="tool_call"))
    if calls != message.tool_calls and any(is_ours(raw.name) for raw, _, _ in found):
        message.tool_calls, message.invalid_tool_calls = calls, []
    return [call for call in calls if UNUSABLE in call["args"]]
