"""A model call loses its node's callbacks in a thread pool, or when it is given callbacks of its own."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook

from agent_runtime.compat.running_task import hooks
from agent_runtime.registry.compat import checks

checks.need_use("langchain_core.callbacks.manager", "_configure", "_configure_hooks")


class _MeterOfTheRun:
    """Stands in for a context variable, which a pool's threads would not have. LangChain only calls `get`."""

    def get(self) -> BaseCallbackHandler | None:
        run = hooks()
        return run.meter if run else None


def add_to_every_call(kind: type[BaseCallbackHandler]) -> None:
    """Inside a run, a call that has no handler of this kind gets the run's."""
    variable: Any = _MeterOfTheRun()
    register_configure_hook(variable, inheritable=False, handle_class=kind)
