"""What the first release recorded differently, so that a step which it left unfinished pays nothing again.

It made a new call for each try of `with_retry`, and it did not journal a plain tool that a node called.
"""

from itertools import takewhile

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.context import run_context


def tries_that_were_followed(equals: list[CallRecord]) -> list[CallRecord]:
    """Of a scope's equal calls, the failed tries of a tool's `with_retry` that have a later try beside them."""
    if not run_context.get().retry_blocks:
        return []
    return list(takewhile(_is_a_failed_try, equals[:-1]))


def may_hold_calls_inside(lease: Lease, scope: bytes, plain_tool: str) -> bool:
    """The calls that a plain tool made were recorded as if its node had made them."""
    recorded = [call for call in calls.in_scope(lease, scope, lenient=True) if call.tool]
    if any(call.tool == plain_tool for call in recorded):
        return False
    return any(call.is_of_first_release and call.tool_call_id is None for call in recorded)


def _is_a_failed_try(call: CallRecord) -> bool:
    return call.is_of_first_release and call.ended_in_error
