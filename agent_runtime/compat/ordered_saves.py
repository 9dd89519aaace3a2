"""Makes LangGraph's saves come in one order, in a crash test's own process.

LangGraph hands a task's result and the next checkpoint to two threads. Which is quicker decides whether they share a
commit, so `after-commit:5` would be another moment in each trial, and some moment might be tried in none.
"""

from concurrent.futures import Future, wait
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from agent_runtime.registry.compat import checks

_PATIENCE_SECONDS = 2.0  # The pool may have no thread free, as under max_concurrency=1.


def install() -> None:
    executor_class = checks.need("langgraph.pregel._executor", "BackgroundExecutor")
    loop_class = checks.need("langgraph.pregel._loop", "PregelLoop")
    submit = executor_class.submit

    def submit_and_wait_if_it_saves(executor: Any, function: Any, /, *args: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = submit(executor, function, *args, **options)
        if isinstance(getattr(function, "__self__", None), BaseCheckpointSaver | loop_class):
            wait([future], _PATIENCE_SECONDS)
        return future

    checks.patch(executor_class, "submit", submit_and_wait_if_it_saves)
