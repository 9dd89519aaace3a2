"""Tells a run when LangChain's `with_retry` tries a chain, a subgraph or a tool again.

To the journal the next try would otherwise be new work, and would pay again. `batch` is left alone, since it tries only
some of its inputs again.
"""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables.retry import RunnableRetry

Ending = Callable[[BaseException], None]

# Set inside a run. It is called as each try begins, and returns what to call with the error if another try follows.
on_try: ContextVar[Callable[[], Ending] | None] = ContextVar("agent_runtime_on_try", default=None)


def _listened_to(make_retrying: Any) -> Any:
    @functools.wraps(make_retrying)
    def make(runnable: Any, **options: Any) -> Any:
        begin, is_batch = on_try.get(), "reraise" not in options
        if begin is None or is_batch:
            return make_retrying(runnable, **options)
        endings: list[Ending] = []
        return make_retrying(
            runnable,
            before=lambda state: endings.append(begin()),
            before_sleep=lambda state: endings.pop()(state.outcome.exception()),
            **options,
        )

    return make


RunnableRetry._sync_retrying = _listened_to(RunnableRetry._sync_retrying)  # type: ignore[method-assign]
RunnableRetry._async_retrying = _listened_to(RunnableRetry._async_retrying)  # type: ignore[method-assign]
