"""A thread that goes on from an earlier checkpoint, or from an edited state, takes those steps anew.

Its tasks get new ids, so the journal would not know their calls again. The rule is that of a fork: a call that had
been started since that checkpoint is not made again until a person has said so.
"""

from dataclasses import replace
from typing import Any

from agent_runtime.checkpointers.runs import actors, audit, calls
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import OPEN, CallState
from agent_runtime.journal import settling
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.registry.calling.drivers import Driver

_MAY_HAVE_TAKEN_EFFECT = (CallState.UNHEARD, CallState.UNKNOWN, CallState.UNCONFIRMED)


async def undo_since(journal: RunJournal, step: int, driver: Driver) -> None:
    book = journal.book
    for call in await book.off_loop(driver, calls.since_step, book.lease, step):
        if call.state in OPEN and call.has_begun:
            call = await settling.settle(journal, call, driver)
        await book.off_loop(driver, _undo, book, call)


def note(lease: Lease, action: str, actor: Actor, **details: Any) -> None:
    """In the audit trail. Whoever takes steps anew asks for their calls too."""

    def work(connection: Any, key: int, _: None) -> None:
        actors.join_turn(connection, key, lease.turn, actor)
        audit.note(connection, action, actor, lease.thread_id, lease.tenant, **details)

    lease.write(lambda packer: None, work)


def _undo(book: CallBook, call: CallRecord) -> None:
    if call.read_only:
        return
    if call.state is CallState.COMPLETED:
        call = call.go_unheard()
    if call.state in _MAY_HAVE_TAKEN_EFFECT:
        book.commit(replace(call, guarded=True, undone=True))
    elif call.state is CallState.NESTED_RUN:
        book.commit(replace(call, guarded=True))
