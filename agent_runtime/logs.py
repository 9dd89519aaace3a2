"""The library logs and never prints. Each of its records has a `thread_id`, which is None outside any run."""

import logging

from agent_runtime.registry.context import active_run


def _with_thread_id(record: logging.LogRecord) -> bool:
    run = active_run.get()
    thread_id = run.thread_id if run else None
    vars(record).setdefault("thread_id", thread_id)
    return True


def set_up() -> None:
    logging.getLogger("agent_runtime").addHandler(logging.NullHandler())
    for part in ("", ".checkpointers", ".registry", ".server", ".workers"):  # A filter is not inherited.
        logging.getLogger(f"agent_runtime{part}").addFilter(_with_thread_id)
