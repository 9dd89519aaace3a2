"""Inside a run, work that LangGraph would hand to another thread and then wait for is done in place.

Each hand-over costs more than the commit that it is for. Nothing outside a run is changed, and nothing depends on
these private hooks but speed. tests/runtime/test_private_hooks.py pins them.
"""

import copy
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, nullcontext
from contextvars import copy_context
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import get_executor_for_config
from langgraph.prebuilt import tool_node
from langgraph.pregel._executor import BackgroundExecutor

from agent_runtime.compat.langgraph_hooks import CHECKPOINTER
from agent_runtime.journal.run_saver import RunSaver

_SAVING = ("put_writes", "_put_checkpoint_after_previous")
_submit: Any = BackgroundExecutor.submit


class _InPlace(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)
        return future


class _InPlaceIfAlone(Executor):
    """For a `ToolNode`, which starts a pool even for one call."""

    def __init__(self, config: RunnableConfig | None) -> None:
        self._config = config

    def map(
        self, fn: Callable[..., Any], *iterables: Iterable[Any], timeout: Any = None, chunksize: int = 1
    ) -> Iterator[Any]:
        lists = [list(column) for column in iterables]
        if len(lists[0]) == 1:
            return iter([copy_context().run(fn, *(column[0] for column in lists))])
        with get_executor_for_config(self._config) as pool:
            return iter(list(pool.map(fn, *lists, timeout=timeout, chunksize=chunksize)))


def _submit_or_save(executor: Any, function: Any, *args: Any, **kwargs: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if getattr(function, "__name__", "") in _SAVING and isinstance(getattr(owner, "checkpointer", owner), RunSaver):
        executor = copy.copy(executor)  # It shares the original's record of tasks, by which errors are raised.
        executor.executor = _InPlace()
    return _submit(executor, function, *args, **kwargs)


def _executor_for_tools(config: RunnableConfig | None) -> AbstractContextManager[Executor]:
    if isinstance((config or {}).get("configurable", {}).get(CHECKPOINTER), RunSaver):
        return nullcontext(_InPlaceIfAlone(config))
    return get_executor_for_config(config)


def install() -> None:
    BackgroundExecutor.submit = _submit_or_save  # type: ignore[assignment, method-assign]
    tool_node.get_executor_for_config = _executor_for_tools  # type: ignore[attr-defined, assignment]
