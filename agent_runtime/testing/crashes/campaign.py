"""The caller's side of a crash test: the undisturbed runs, and then one trial for each point."""

import os
import random
import signal
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain_core.runnables import RunnableConfig

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.errors import Unstorable
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.display.crash_report import CrashReport
from agent_runtime.display.progress import progress_of
from agent_runtime.options import at_least
from agent_runtime.principals import By
from agent_runtime.registry.calling.drivers import BLOCKING, run_blocking
from agent_runtime.registry.errors import suggestion
from agent_runtime.testing.crashes import child, diagnosis
from agent_runtime.testing.crashes import replies as recorded_replies
from agent_runtime.testing.crashes.baseline import Baseline, Seen
from agent_runtime.testing.crashes.effects import Facts, facts_in
from agent_runtime.testing.crashes.processes import Ended, Processes
from agent_runtime.testing.crashes.protocol import CodeKind, Did, Job, Point, Request, Step

_WARNING = "The tools really run, once in every trial. Point them at a test account."
_SPARE_SECONDS = 60  # A process is stuck once it has taken this much more than five times the first run.
_PRINTED_CHARACTERS = 2000


def crash_test(
    app: str | os.PathLike[str],
    input: Any,
    *,
    effects: Callable[[], Any],
    reset: Callable[[], Any],
    sample: int | None = None,
    seed: int | None = None,
    only: str | None = None,
    answers: Sequence[Any] = (),
    signals: Mapping[str, Any] | None = None,
    replies: str | os.PathLike[str] | None = None,
    variables: Mapping[str, Any] | None = None,
    role: str | int | None = None,
    by: By = None,
    context: Any = None,
    config: RunnableConfig | None = None,
    progress: bool = True,
) -> CrashReport:
    """Kill an app at every point of one run, resume it, and report each effect that was repeated or lost.

    The app's tools really run, once in every trial. Its runs go to a scratch database, and what asks is approved.

    Args:
        app: `file.py`, `file.py:name`, `module:name` or a preset. It is loaded in processes of its own.
        input: As for `run`, as are `variables`, `role`, `by`, `context` and `config`.
        effects: Reads what the app has done to the world, such as the lines of a ledger.
        reset: Puts the world back as it was before a run.
        sample: Try only this many points, chosen by `seed`.
        only: Try only this one, as a fault's `point` names it.
        answers: To the questions that the run asks, in order.
        signals: The value of each signal that the run waits for, by its name.
        replies: A file that keeps the replies of models from one crash test to the next.
        progress: Whether to show how far it has come.
    """
    _check_arguments(app, effects, reset, sample, seed, only, answers)
    options = {"variables": variables, "role": role, "by": by}
    request = Request(input, options, {"context": context, "config": config}, list(answers), dict(signals or {}))
    with TemporaryDirectory(prefix="crash-test-") as folder, Processes() as processes:
        trials = _Trials(processes, os.fspath(app), _packed(request), Path(folder), effects, reset, replies)
        with progress_of("Crash test", "trial", note=_WARNING, is_shown=progress) as show:
            first = trials.first()
            followed = trials.undisturbed(follows=True)
            every_point = Baseline([first, followed], followed).points()
            points = _chosen(every_point, sample, seed, only)
            disturbed: list[Seen] = []
            for point in points:
                show(len(disturbed), len(points))
                disturbed.append(trials.run(point))
            undisturbed = [first, followed]
            if only is None:  # Then the world is left as that one trial has left it.
                undisturbed.append(trials.undisturbed())  # A clock in the effects has moved on by now.
    baseline = Baseline(undisturbed, followed)
    judged = [diagnosis.judge(seen, baseline) for seen in disturbed]
    if only in (None, diagnosis.UNDISTURBED):
        judged[:0] = diagnosis.faults_without_a_crash(baseline)
    return CrashReport(os.fspath(app), judged, len(every_point), _notes_on(baseline))


class _Trials:
    def __init__(
        self,
        processes: Processes,
        app: str,
        request: bytes,
        folder: Path,
        effects: Callable[[], Any],
        reset: Callable[[], Any],
        replies: str | os.PathLike[str] | None,
    ) -> None:
        self._processes = processes
        self._app = app
        self._request = request
        self._folder = folder
        self._effects = effects
        self._reset = reset
        self._replies = _replies_file(folder / "replies" if replies is None else Path(replies))
        self._libraries: tuple[str, ...] = ()
        self._seconds: float | None = None  # None during the first run, which alone may ask models.

    def first(self) -> Seen:
        began = time.monotonic()
        seen = self.undisturbed()
        assert seen.rest is not None
        self._libraries = seen.rest.libraries
        self._seconds = _SPARE_SECONDS + 5 * (time.monotonic() - began)
        writers = [code.name for code in seen.did(Did.BEGAN) if code.kind is CodeKind.TOOL and not code.read_only]
        if writers and seen.end == seen.start:
            failures = "".join(f" A call failed: {failure}" for failure in seen.rest.failures[:3])
            raise ValueError(
                f"The run called {writers[0]}, but effects() shows no change, so no repeat could be seen. The app runs "
                f"in another process: have effects() read a file, a database or a server.{failures}"
            )
        return seen

    def undisturbed(self, *, follows: bool = False) -> Seen:
        seen = self.run(None, follows=follows)
        rest = seen.rest
        if rest is None:
            problem = seen.why_no_rest
        elif rest.doubts:
            problem = f"The outcome of {rest.doubts[0]} is not known."
        elif rest.status != RunStatus.COMPLETED:
            problem = f"It is {rest.status}: {rest.reason}"
        else:
            return seen
        if self._seconds is not None:
            problem += " It did the first time. Does reset() undo all that a run does?"
        printed = f"\nIt printed:\n{seen.printed}" if seen.printed else ""
        raise ValueError(f"{self._app} does not finish its run even with no crash. {problem}{printed}")

    def run(self, point: Point | None, *, follows: bool = False) -> Seen:
        """With `follows`, the effects are read at every step."""
        _call(self._reset)
        seen = Seen(point, self._read_effects())

        def see(step: Step) -> None:
            seen.steps.append(step)
            if follows:
                with suppress(Exception):  # It may be half written just now.
                    seen.states.append((step, self._read_effects()))

        with TemporaryDirectory(dir=self._folder) as folder:
            thread_id = uuid.uuid4().hex[:16]  # So that a receiver which remembers keys takes each trial for new.
            ended = self._process(folder, thread_id, point, see)
            if ended.code == -signal.SIGKILL and seen.steps and seen.steps[-1].did is Did.WAS_DISTURBED:
                ended = self._process(folder, thread_id, None, see)
            seen.printed = Path(folder, child.LOG).read_text(errors="replace")[-_PRINTED_CHARACTERS:].strip()
        seen.rest, seen.end = ended.rest, self._read_effects()
        if ended.was_stuck:
            seen.why_no_rest = f"The run was stuck, and was ended after {self._seconds:.0f} s."
        elif ended.rest is None:
            last_words = "".join(seen.printed.splitlines()[-1:])
            seen.why_no_rest = f"Its process ended by itself, with the code {ended.code}. {last_words}".strip()
        return seen

    def _process(self, folder: str, thread_id: str, point: Point | None, see: Callable[[Step], None]) -> Ended:
        job = Job(
            app=self._app,
            request=self._request,
            folder=folder,
            empty_database=str(self._folder / "empty.db"),
            thread_id=thread_id,
            replies=str(self._replies),
            may_ask_models=self._seconds is None,
            point=point,
            libraries=self._libraries,
        )
        self._libraries = ()  # The launcher keeps them.
        return self._processes.run(job, see, self._seconds)

    def _read_effects(self) -> Facts:
        try:
            return facts_in(_call(self._effects))
        except FileNotFoundError:  # A ledger that nothing has been written to yet.
            return []


def _call(function: Callable[[], Any]) -> Any:
    """It may be async."""
    return run_blocking(BLOCKING.call(function)).result()


def _check_arguments(
    app: object, effects: object, reset: object, sample: int | None, seed: int | None, only: str | None, answers: object
) -> None:
    if not isinstance(app, str | os.PathLike):
        raise TypeError(
            f'crash_test loads the app in new processes, so it takes its file, as in "app.py" or "app.py:agent", and '
            f"not a {type(app).__name__}. In a notebook, start the app's cell with %%writefile app.py."
        )
    for name, function in (("effects", effects), ("reset", reset)):
        if not callable(function):
            raise TypeError(f"{name} is a function that takes no arguments, not {type(function).__name__}.")
    if not isinstance(answers, list | tuple):
        raise TypeError(f"answers is a list, with one for each question, not {type(answers).__name__}.")
    if sample is not None:
        at_least("sample", sample, 1)
    if seed is not None and sample is None:
        raise ValueError("A seed chooses the points of a sample. Give a sample too, or leave the seed out.")
    if only is not None and sample is not None:
        raise ValueError("Give a sample of the points or only one of them, not both.")


def _packed(request: Request) -> bytes:
    try:
        return dump(request)
    except Unstorable as error:
        raise TypeError(f"The input and the options must be data, to be sent to another process. {error}") from None


def _replies_file(path: Path) -> Path:
    path = path.expanduser().absolute()
    if not path.exists():
        path.write_text(f"{recorded_replies.HEADER}\n")
    elif not path.read_bytes().startswith(recorded_replies.HEADER.encode()):
        raise ValueError(f"{path} is not a file of replies that a crash test has written. Give a new file's name.")
    return path


def _chosen(points: list[Point], sample: int | None, seed: int | None, only: str | None) -> list[Point]:
    if only is not None:
        names = [point.name for point in points]
        if only not in (*names, diagnosis.UNDISTURBED):
            raise ValueError(f"This run has no point {only!r}. {suggestion(only, names)}")
        return [point for point in points if point.name == only]
    if sample is None or sample >= len(points):
        return points
    # Calls that run side by side pass their points in any order, which must not change what a seed chooses.
    picked = random.Random(seed or 0).sample(sorted(points, key=lambda point: point.name), sample)
    return [point for point in points if point in picked]


def _notes_on(baseline: Baseline) -> list[str]:
    assert baseline.run.rest is not None
    notes = [f"A call fails even with no crash. {failure}" for failure in baseline.run.rest.failures[:3]]
    if baseline.run.end == baseline.run.start:
        notes.append("The run changes nothing that effects() reads, so only its output was compared.")
    for what, comparer in (("effects", baseline.effects), ("output", baseline.outputs)):
        if comparer.leaves_out_some:
            notes.append(f"Parts of the {what} differ in every run, as ids and times do, and were not compared.")
    return notes
