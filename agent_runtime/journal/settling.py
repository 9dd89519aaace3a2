"""Closing what an unfinished turn left open, so that a new one starts from a valid history."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage

from agent_runtime.checkpointers.codec.packer import storable
from agent_runtime.checkpointers.runs import calls, unsettled
from agent_runtime.checkpointers.runs.calls import CallRecord
from agent_runtime.journal import doubts
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.calling.structured import as_reply
from agent_runtime.registry.definition.definition import Definition, wire_name
from agent_runtime.registry.schema import results

_OPEN = ("running", "in_doubt", "waiting", "suspended")
_NOT_RUN = "The call was not run: the run moved on before it could start."


def settle_calls(journal: RunJournal, find_tool: Callable[[str], Definition | None], loop: Any) -> None:
    for record in calls.of_thread(journal.lease.database, journal.lease.key, status=_OPEN):
        journal.commit(_settled(journal, record, find_tool(record.tool), loop), "tool_finished")


def missing_results(journal: RunJournal, messages: Sequence[Any], dropped_tasks: Sequence[str]) -> list[ToolMessage]:
    """A result for each unanswered call of the last model message.

    Any other finished call of the tasks that are being dropped, as in a subgraph, leaves no trace in the state. It is
    marked, so that doing it again waits for a person.
    """
    last = next((at for at in reversed(range(len(messages))) if isinstance(messages[at], AIMessage)), None)
    answered = {message.tool_call_id for message in messages[last:] if isinstance(message, ToolMessage)}
    wanted = [] if last is None else [call for call in messages[last].tool_calls if call["id"] not in answered]
    if not wanted and not dropped_tasks:
        return []
    recorded = calls.of_thread(journal.lease.database, journal.lease.key, turn=journal.lease.applied_turn)
    by_call = {(record.tool_call_id, wire_name(record.tool)): record for record in recorded}
    for record in recorded:
        is_dropped = record.task and any(task.endswith(record.task) for task in dropped_tasks)
        if is_dropped and record.status == "completed" and record.tool_call_id not in [call["id"] for call in wanted]:
            journal.commit(replace(record, status="orphaned", guarded=True))
        elif is_dropped and record.status == "nested" and record.attempts:
            journal.commit(replace(record, guarded=True))
    return [_reply(journal, call, by_call.get((call["id"], call["name"]))) for call in wanted]


def _settled(journal: RunJournal, record: CallRecord, definition: Definition | None, loop: Any) -> CallRecord:
    if record.forked:
        return doubts.refused(record, record.note or doubts.INTERRUPTED)
    if record.is_unsettled and (decision := doubts.decision_on(journal, record)):
        if decision.action == "resolve":
            for earlier in journal.repeats.unknown_like(record):
                journal.commit(replace(earlier, guarded=False))
            return unsettled.resolved(record, decision)
        if decision.action == "reject" and decision.value:
            record = replace(record, note=f"{record.note or doubts.INTERRUPTED} {decision.value}")
    if not record.attempts:
        return doubts.refused(record, _NOT_RUN, status="not_run")
    if definition is not None:
        finding = doubts.reconcile(journal, record, Invocation(definition, record.args, loop=loop))
        if finding.result is not None:
            result = storable(finding.result, results.stand_in, results.describe)
            return replace(record, status="completed", result=result, note=None, finished_at=time.time())
        if finding.did_not_happen:
            return replace(
                record, status="not_run", note="The call was cut short, and had no effect.", finished_at=time.time()
            )
    why = "It was waiting midway when the run moved on." if record.status == "suspended" else doubts.INTERRUPTED
    return doubts.refused(record, record.note or why)


def _reply(journal: RunJournal, call: Any, record: CallRecord | None) -> ToolMessage:
    if record is None:
        why = _NOT_RUN if journal.lease.applied_turn else doubts.unknown("It was asked for before a journal was kept.")
        return ToolMessage(f"Error: {why}", tool_call_id=call["id"], name=call["name"], status="error")
    reply = None if record.status == "jumped" else as_reply(lambda: journal.replay(record), call["name"], call["id"])
    if isinstance(reply, ToolMessage):
        return reply
    # A command cannot be carried out in a turn that is over, but the model must hear that the call ran.
    return ToolMessage(
        f"The call finished: {results.as_text(record.result)[:2000]}", tool_call_id=call["id"], name=call["name"]
    )
