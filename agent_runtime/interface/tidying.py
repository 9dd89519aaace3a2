"""Removing what is kept only for a while: the chunks of streams, and threads that have outlived their time."""

from contextlib import suppress

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import ThreadBusy
from agent_runtime.checkpointers.maintenance import pruning
from agent_runtime.checkpointers.runs import chunks, thread_details


def tidy(database: Database) -> None:
    chunks.expire(database)
    for thread_id in thread_details.outlived(database):
        with suppress(ThreadBusy):
            pruning.delete(database, thread_id, if_outlived=True)
