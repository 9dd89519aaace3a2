"""A graph that is given a thread id of its own takes its own store, and not that of the run which calls it."""

from typing import Any

from langgraph.pregel import Pregel
from langgraph.store.base import BaseStore

from agent_runtime.compat.running_task import hooks
from agent_runtime.registry.compat import checks

_MAIN = "langgraph.pregel.main"
_defaults = checks.need(_MAIN, "Pregel._defaults", takes=("config",))
checks.need_use(_MAIN, "Pregel._defaults", "store")
checks.need_use(_MAIN, "Pregel.stream", "_defaults")
checks.need_use(_MAIN, "Pregel.astream", "_defaults")


def _defaults_in_a_run(*args: Any, **options: Any) -> Any:
    found = _defaults(*args, **options)
    run = hooks()
    if run is None:
        return found
    return tuple(run.own_part_of(one) if isinstance(one, BaseStore) else one for one in found)


def install() -> None:
    checks.patch(Pregel, "_defaults", _defaults_in_a_run)
