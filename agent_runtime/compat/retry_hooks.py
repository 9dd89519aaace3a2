"""Tells a run when LangChain's `with_retry` tries a chain, a subgraph or a tool again.

To the journal the next try would otherwise be new work, and would pay again. `batch` is left alone, since it tries only
some of its inputs again. tests/runtime/test_ordinary_python.py shows the need.
"""

from collections.abc import Callable
from functools import partialmethod
from typing import Any

from agent_runtime.compat.running_task import hooks
from agent_runtime.registry.compat import checks

_RETRY = "langchain_core.runnables.retry"
_RunnableRetry = checks.need(_RETRY, "RunnableRetry")
_sync_retrying = checks.need(_RETRY, "RunnableRetry._sync_retrying")
_async_retrying = checks.need(_RETRY, "RunnableRetry._async_retrying")
checks.need_use(_RETRY, "RunnableRetry._invoke", "_sync_retrying")
checks.need_use(_RETRY, "RunnableRetry._ainvoke", "_async_retrying")


def _retrying_in_a_run(runnable: Any, make_retrying: Any, **options: Any) -> Any:
    run = hooks()
    is_batch = "reraise" not in options
    if run is None or is_batch:
        return make_retrying(runnable, **options)
    endings: list[Callable[[BaseException], None]] = []
    return make_retrying(
        runnable,
        before=lambda state: endings.append(run.begin_retry_block()),
        before_sleep=lambda state: endings.pop()(state.outcome.exception()),
        **options,
    )


def install() -> None:
    _RunnableRetry._sync_retrying = partialmethod(_retrying_in_a_run, _sync_retrying)
    _RunnableRetry._async_retrying = partialmethod(_retrying_in_a_run, _async_retrying)
