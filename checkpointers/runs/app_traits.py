"""What an app is like, for telling apart two that share a database and both keep the default name.

An upgrade adds, drops or rewords some traits. Another app has few or none of them.
"""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import CallState

_SCOPE = calls.scope_key("app")


@dataclass(frozen=True, slots=True)
class AppTraits:
    tools: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()  # A workflow's.
    prompt: str | None = None  # A hash of an agent's system prompt.

    def may_continue(self, starter: "AppTraits") -> bool:
        """Whether this may be the app that started a run, or a later version of it."""
        if not (self.tools or self.nodes or starter.tools or starter.nodes):
            return True
        if self.tools and starter.tools and set(self.tools).isdisjoint(starter.tools):
            return False
        ours, theirs = self._all(), starter._all()
        if theirs and ours.isdisjoint(theirs):
            return False
        return 2 * len(ours & theirs) >= min(len(ours), len(theirs))

    def _all(self) -> set[str]:
        traits = {f"tool {name}" for name in self.tools} | {f"node {name}" for name in self.nodes}
        if self.prompt:
            traits.add(f"prompt {self.prompt}")
        return traits


def store(connection: Connection, database: Database, thread: int, traits: AppTraits) -> None:
    """Those of the app that begins a turn. They take a row of the thread's journal."""
    calls.put_in_transaction(
        connection, database, thread, CallRecord(_SCOPE, "app", 0, "", b"", asdict(traits), state=CallState.APP)
    )


def of_starter(database: Database, thread: int) -> AppTraits | None:
    """None for a run that the first release began."""
    rows = calls.of_thread(database, thread, scope=_SCOPE)
    if not rows:
        return None
    return AppTraits(**rows[0].args)
