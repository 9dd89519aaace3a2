"""The app's process: load the app on a scratch database, and take its run as far as it will go."""

import shutil
import sys
from contextlib import suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection
from pathlib import Path

from langchain_core.tracers.context import register_configure_hook

from agent_runtime.app_loading import Loader
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db import scratch
from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.states import CallState, RunStatus
from agent_runtime.compat import lost_replies, model_replies, ordered_saves
from agent_runtime.context import probe
from agent_runtime.display.story import comparable
from agent_runtime.errors import CannotLoad, InvalidDecision
from agent_runtime.principals import Principal
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.run import Run, RunFailed, stored
from agent_runtime.runner import Runner
from agent_runtime.testing.crashes.protocol import Job, Refusal, Request, Rest
from agent_runtime.testing.crashes.replies import RecordedReplies
from agent_runtime.testing.crashes.watcher import Watcher
from agent_runtime.values import Pending

LOG = "output.txt"

_MAX_WAITS = 200
# They are slow to import, and do nothing as they are imported that a fork would spoil.
_LIBRARIES = {
    *("anthropic", "deepagents", "genai_prices", "langchain", "langgraph", "mcp", "openai"),
    *("aiohttp", "fastapi", "httpx", "httpx2", "numpy", "pandas", "pydantic", "requests", "sqlalchemy"),
}
_UNKNOWN = (CallState.UNKNOWN, CallState.UNCONFIRMED)


class _Untestable(Exception):
    pass


def do(job: Job, connection: Connection) -> None:
    watcher = probe.active = Watcher(connection, job.point)
    register_configure_hook(ContextVar("crash_test", default=watcher), inheritable=True)
    clock = Path(job.folder, "seconds-ahead")
    scratch.active = scratch.Scratch(Path(job.folder, "runs.db"), watcher.around_commit)
    if not scratch.active.path.exists():
        shutil.copyfile(job.empty_database, scratch.active.path)
    if clock.exists():
        scratch.active.seconds_ahead = float(clock.read_text())
    try:
        with watcher.loading(job.app):
            app = Loader().app(job.app)
        if watcher.has_run_code:
            raise _Untestable(f'{job.app} starts a run as it is loaded. Put that under `if __name__ == "__main__":`.')
        model_replies.install(RecordedReplies(Path(job.replies), may_ask=job.may_ask_models))
        lost_replies.install(watcher.loses_http_reply)
        ordered_saves.install()
        run = _Caller(app, job.thread_id, load(job.request), clock).take_to_its_end()
        watcher.say_last(_rest_of(app, run))
    except (_Untestable, CannotLoad, DefinitionError) as error:
        watcher.say_last(Refusal(str(error)))


class _Caller:
    """Does for the run what its people, its signals and the passing of time would."""

    def __init__(self, app: Runner, thread_id: str, request: Request, clock: Path) -> None:
        self._app = app
        self._thread_id = thread_id
        self._request = request
        self._clock = clock

    def take_to_its_end(self) -> Run:
        has_failed = False
        for _ in range(_MAX_WAITS):
            run = self._go_on()
            if run.status == RunStatus.FAILED and not has_failed:
                has_failed = True  # A person would resume it once.
            elif run.status != RunStatus.WAITING or any(pending.kind == "in_doubt" for pending in run.pending):
                return run
            else:
                self._end_waits(run)
        raise _Untestable(f"The run has waited {_MAX_WAITS} times, and is still not over. Give an input that ends.")

    def _go_on(self) -> Run:
        request = self._request
        try:
            if self._has_begun():
                return self._app.resume(self._thread_id, **request.given)
            return self._app.run(request.input, thread_id=self._thread_id, **request.options, **request.given)
        except RunFailed as failure:
            return failure.run
        except (TypeError, ValueError) as error:
            raise _Untestable(str(error)) from None

    def _has_begun(self) -> bool:
        with suppress(UnknownThread):
            return self._app.runs.get(self._thread_id) is not None
        return False

    def _end_waits(self, run: Run) -> None:
        """Time passes only when nothing else can happen, so that no approval expires."""
        signals = self._request.signals
        can_end = [pending for pending in run.pending if pending.actions or pending.signal in signals]
        for pending in sorted(can_end, key=lambda pending: repr(pending.question)):
            if pending.signal is not None:
                self._app.runs.signal(run.thread_id, pending.signal, signals[pending.signal], request_id=pending.id)
            else:
                self._decide(pending)
        if run.pending and not can_end:
            self._let_time_pass(run)

    def _decide(self, pending: Pending) -> None:
        runs = self._app.runs
        try:
            if pending.kind == "question":
                runs.decide(self._thread_id, pending.id, "answer", value=self._answer_to(pending), by=_person(0))
                return
            for number in range(len(pending.approved_by), pending.approvals_needed):
                runs.decide(self._thread_id, pending.id, "approve", by=_person(number))
        except InvalidDecision as error:
            raise _Untestable(f"The crash test could not decide what the run waits for. {error}") from None

    def _answer_to(self, pending: Pending) -> object:
        answered = sum(made.kind == "question" for made in self._app.runs.get(self._thread_id).decisions)
        if answered >= len(self._request.answers):
            raise _Untestable(
                f"The run asks {pending.question!r:.200}, and there is no answer left for it. "
                "Give each answer, in order, in answers=[...], or to the command as --answer JSON."
            )
        return self._request.answers[answered]

    def _let_time_pass(self, run: Run) -> None:
        times = [pending.due_at.timestamp() for pending in run.pending if pending.due_at]
        if not times:
            name = run.pending[0].signal
            raise _Untestable(
                f"The run waits for the signal {name!r}. Give its value in signals={{{name!r}: ...}}, "
                f"or to the command as --signal {name}=JSON."
            )
        assert scratch.active is not None
        scratch.active.seconds_ahead += max(min(times) - stored(run)[1].read_at, 0) + 0.01
        self._clock.write_text(str(scratch.active.seconds_ahead))


def _person(number: int) -> Principal:
    return Principal(f"crash test {number + 1}", role="admin")


def _rest_of(app: Runner, run: Run) -> Rest:
    records = [call for one in app.runs.list() for call in calls.of_thread(stored(one)[0], stored(one)[1].key)]
    doubts = [str(pending.tool) for pending in run.pending if pending.kind == "in_doubt"]
    doubts += [call.tool for call in records if call.state in _UNKNOWN]
    failures = [f"{call.tool}: {call.note}" for call in records if call.state is CallState.FAILED]
    libraries = [name for name, module in sys.modules.items() if _is_of_a_library(name, module)]
    diverged = tuple(call.tool for call in records if call.diverged)
    output = comparable(run.output)
    return Rest(run.status, run.reason, output, tuple(doubts), diverged, tuple(failures), tuple(libraries))


def _is_of_a_library(name: str, module: object) -> bool:
    package = name.partition(".")[0]
    is_installed = "site-packages" in str(getattr(module, "__file__", ""))
    is_known = package in _LIBRARIES or package.startswith(("langchain_", "langgraph_"))
    return package == "agent_runtime" or (is_installed and is_known)
