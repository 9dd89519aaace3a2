"""Closing what an unfinished turn left open, so that a new one starts from a valid history."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import OPEN, CallState
from agent_runtime.context import policies
from agent_runtime.journal import doubts
from agent_runtime.journal.call_book import CallBook, as_stored
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.calling.structured import as_reply
from agent_runtime.registry.definition.definition import Definition, wire_name
from agent_runtime.registry.schema import results

_NOT_RUN = "The call was not run: the run moved on before it could start."


async def settle_calls(journal: RunJournal, driver: Driver) -> None:
    book = journal.book
    read_open_calls = partial(calls.of_thread, journal.lease.database, journal.lease.key, status=OPEN)
    for call in await book.off_loop(driver, read_open_calls):
        await settle(journal, call, driver)


async def settle(journal: RunJournal, call: CallRecord, driver: Driver) -> CallRecord:
    book = journal.book
    call = await book.off_loop(driver, _as_decided, book, call)
    if not call.is_finished:
        call = await _settled(journal, call, driver)
    return await book.off_loop(driver, book.commit_end, call)


def missing_results(journal: RunJournal, messages: Sequence[Any], dropped_tasks: Sequence[str]) -> list[ToolMessage]:
    """A result for each unanswered call of the last model message.

    Any other finished call of the tasks that are being dropped, as in a subgraph, leaves no trace in the state. It is
    marked, so that doing it again waits for a person.
    """
    wanted = _unanswered(messages)
    if not wanted and not dropped_tasks:
        return []
    recorded = calls.of_thread(journal.lease.database, journal.lease.key, turn=journal.lease.applied_turn)
    wanted_ids = [asked["id"] for asked in wanted]
    for call in recorded:
        if not call.task or not any(task.endswith(call.task) for task in dropped_tasks):
            continue
        if call.state is CallState.COMPLETED and not call.reopened and call.tool_call_id not in wanted_ids:
            journal.book.commit(call.go_unheard())
        elif call.state is CallState.NESTED_RUN:
            journal.book.commit(replace(call, guarded=True))
    by_request = {(call.tool_call_id, wire_name(call.tool)): call for call in recorded}
    return [_reply(journal, asked, by_request.get((asked["id"], asked["name"]))) for asked in wanted]


def _unanswered(messages: Sequence[Any]) -> list[Any]:
    answered = set()
    for message in reversed(messages):
        if isinstance(message, ToolMessage):
            answered.add(message.tool_call_id)
        elif isinstance(message, AIMessage):
            return [asked for asked in message.tool_calls if asked["id"] not in answered]
    return []


def _as_decided(book: CallBook, call: CallRecord) -> CallRecord:
    """With what a person found while the run was stopped."""
    if not call.is_unsettled:
        return call
    decision = doubts.decision_on(book, call)
    if decision is None:
        return call
    if decision.action == "resolve":
        for earlier in book.repeats.unknown_like(call):
            book.commit(replace(earlier, guarded=False))
        return call.complete(decision.value, at=decision.at)
    if decision.action == "reject" and decision.value:
        return replace(call, note=f"{call.note or doubts.INTERRUPTED} {decision.value}")
    return call


async def _settled(journal: RunJournal, call: CallRecord, driver: Driver) -> CallRecord:
    if call.forked:
        return doubts.refused(call, call.note or doubts.INTERRUPTED)
    if not call.attempts:
        return call.skip(_NOT_RUN)
    tool = _definition_of(journal, call.tool)
    if tool is not None:
        finding = await doubts.reconcile(journal.book, call, tool, driver)
        if finding.result is not None:
            return call.complete(as_stored(finding.result))
        if finding.did_not_happen:
            return call.skip("The call was cut short, and had no effect.")
    if call.state is CallState.READY:
        return doubts.refused(call, call.note or "It was waiting midway when the run moved on.")
    return doubts.refused(call, call.note or doubts.INTERRUPTED)


def _definition_of(journal: RunJournal, name: str) -> Definition | None:
    tool = journal.program.find_tool(name)
    policy = journal.program.policies.get(name)
    if policy:
        return replace(tool or policies.blank_definition(name, {}), **policy)
    return tool


def _reply(journal: RunJournal, asked: Any, call: CallRecord | None) -> ToolMessage:
    name, call_id = asked["name"], asked["id"]
    if call is None:
        if journal.lease.applied_turn:
            why = _NOT_RUN
        else:
            why = doubts.unknown("It was asked for before a journal was kept.")
        return ToolMessage(f"Error: {why}", tool_call_id=call_id, name=name, status="error")
    if call.state is not CallState.JUMPED:
        reply = as_reply(journal.answer(call), name, call_id)
        if isinstance(reply, ToolMessage):
            return reply
    # A command cannot be carried out in a turn that is over, but the model must hear that the call ran.
    return ToolMessage(f"The call finished: {results.as_text(call.result)[:2000]}", tool_call_id=call_id, name=name)
