"""The library logs and never prints. Each of its records has a `thread_id`, which is None outside any run."""

import logging
from contextvars import ContextVar

running_thread: ContextVar[str | None] = ContextVar("agent_runtime_thread", default=None)


def _with_thread_id(record: logging.LogRecord) -> bool:
    vars(record).setdefault("thread_id", running_thread.get())
    return True


def set_up() -> None:
    logging.getLogger("agent_runtime").addHandler(logging.NullHandler())
    for part in ("", ".checkpointers", ".registry", ".server", ".workers"):  # A filter is not inherited.
        logging.getLogger(f"agent_runtime{part}").addFilter(_with_thread_id)
