"""Closing what an unfinished turn left open, so that a new one starts from a valid history."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage

from agent_runtime.checkpointers import calls
from agent_runtime.checkpointers.calls import Entry
from agent_runtime.checkpointers.packer import storable
from agent_runtime.journal import doubts
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.registry import results
from agent_runtime.registry.definition import Definition, wire_name
from agent_runtime.registry.invocation import Invocation
from agent_runtime.registry.structured import as_reply

_OPEN = ("running", "in_doubt", "waiting", "suspended")
_NOT_RUN = "The call was not run: the run moved on before it could start."


def settle_calls(journal: RunJournal, find_tool: Callable[[str], Definition | None], loop: Any) -> None:
    for entry in calls.of_thread(journal.lease.database, journal.lease.key, status=_OPEN):
        journal.commit(_settled(journal, entry, find_tool(entry.tool), loop), "tool_finished")


def missing_results(journal: RunJournal, saved: Sequence[Any], unsaved: Sequence[Any]) -> list[ToolMessage]:
    """A result for each unanswered call of the last model message in `saved`.

    `unsaved` holds what finished tasks wrote after that checkpoint. Those have been through the user's middleware,
    so they come before the journal's.
    """
    last = next((at for at in reversed(range(len(saved))) if isinstance(saved[at], AIMessage)), None)
    if last is None:
        return []
    answered = {message.tool_call_id for message in saved[last:] if isinstance(message, ToolMessage)}
    wanted = [call for call in saved[last].tool_calls if call["id"] not in answered]
    if not wanted:
        return []
    written = {message.tool_call_id: message for message in unsaved[last:] if isinstance(message, ToolMessage)}
    recorded = calls.of_thread(journal.lease.database, journal.lease.key, turn=journal.lease.applied_turn)
    by_call = {(entry.tool_call_id, wire_name(entry.tool)): entry for entry in recorded}
    return [
        written.get(call["id"]) or _reply(journal, call, by_call.get((call["id"], call["name"]))) for call in wanted
    ]


def _settled(journal: RunJournal, entry: Entry, definition: Definition | None, loop: Any) -> Entry:
    if not entry.attempts:
        return doubts.refused(entry, _NOT_RUN, status="not_run")
    if definition is not None:
        finding = doubts.reconcile(journal, entry, Invocation(definition, entry.args, loop=loop))
        if finding.result is not None:
            result = storable(finding.result, results.stand_in, results.describe)
            return replace(entry, status="completed", result=result, note=None, finished_at=time.time())
        if finding.did_not_happen:
            return replace(
                entry, status="not_run", note="The call was cut short, and had no effect.", finished_at=time.time()
            )
    why = "It was waiting midway when the run moved on." if entry.status == "suspended" else doubts.INTERRUPTED
    settled = doubts.refused(entry, entry.note or why)
    return replace(settled, guarded=settled.guarded and (definition is None or definition.on_crash == "ask"))


def _reply(journal: RunJournal, call: Any, entry: Entry | None) -> ToolMessage:
    if entry is None:
        return ToolMessage(f"Error: {_NOT_RUN}", tool_call_id=call["id"], name=call["name"], status="error")
    reply = None if entry.status == "jumped" else as_reply(lambda: journal.replay(entry), call["name"], call["id"])
    if isinstance(reply, ToolMessage):
        return reply
    # A command cannot be carried out in a turn that is over, but the model must hear that the call ran.
    return ToolMessage(
        f"The call finished: {results.as_text(entry.result)[:2000]}", tool_call_id=call["id"], name=call["name"]
    )
