"""A stored notice, as its recipient is given it."""

import os
from datetime import UTC, datetime
from urllib.parse import quote

from agent_runtime.checkpointers.runs.notices import NoticeRecord
from agent_runtime.values import Notice


def as_notice(record: NoticeRecord) -> Notice:
    console = os.environ.get("AGENT_RUNTIME_CONSOLE_URL") or "http://127.0.0.1:8000"
    thread = quote(record.thread_id, safe="", errors="replace")
    return Notice(
        id=record.id,
        thread_id=record.thread_id,
        at=datetime.fromtimestamp(record.created_at, UTC),
        link=f"{console.strip().rstrip('/')}/#run?thread={thread}",
        attempts=record.attempts,
        error=record.error,
        next_try_at=datetime.fromtimestamp(record.due_at, UTC),
        **record.content,
    )
