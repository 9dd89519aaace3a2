"""A loaded app, with its runs shown as they go: live on a terminal, as plain lines in a pipe, or as JSON."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import replace
from typing import Any

from rich.status import Status
from rich.text import Text

from agent_runtime import Agent, Event, Run, RunFailed, Workflow
from agent_runtime.cli import apps, output, reports
from agent_runtime.cli.inspecting import location_to_name
from agent_runtime.cli.options import WrongUse, parse_pairs
from agent_runtime.display import data, local
from agent_runtime.finding import labels_in
from agent_runtime.principals import unchecked
from agent_runtime.values import Schedule


class Terminated(BaseException):
    """SIGTERM, raised where Ctrl-C would be, so that the run stops in the same way."""


class Session:
    def __init__(self, app: Agent | Workflow, reference: str, *, as_json: bool) -> None:
        self.app = app
        self.as_json = as_json
        self.thread_id: str | None = None
        self.by: str | None = None
        self._reference = reference
        self._shows_tokens = output.out.is_terminal and not as_json
        self._shown = ""  # The tokens of the latest reply.
        self._spinner: Status | None = None
        self._options: dict[str, Any] = {}
        self._running: dict[str, str] = {}

    def set_options(
        self,
        role: str | None,
        variables: list[str] | None,
        by: str | None,
        tenant: str | None,
        labels: list[str] | None,
    ) -> None:
        self._options = {"role": role, "variables": parse_pairs(variables, "--var takes NAME=TEXT.") or None}
        self._options["labels"] = labels_in(labels or ()) or None
        self.by = by or local.user_name()
        self._options["by"] = replace(unchecked(self.by, tenant=tenant), app_file=apps.from_anywhere(self._reference))

    def send(self, message: str | None, thread_id: str | None) -> Run:
        """Run a turn, or with no message resume one. A failed run is returned, not raised."""
        self._shown = ""
        options = {} if message is None else self._options
        try:
            events = self.app.stream(apps.input_for(self.app, message), thread_id=thread_id, **options)
        except TypeError as error:
            raise WrongUse(str(error)) from None
        try:
            with closing(events):
                for event in events:
                    self._show(event)
        except RunFailed as failure:
            if os.environ.get("AGENT_RUNTIME_DEBUG"):
                raise
            return failure.run
        finally:
            self._spin(None)
            self._running.clear()
            if self._shown and not self._shown.endswith("\n"):
                output.say("")
        assert event.run is not None
        return event.run

    def submit(self, message: str | None, thread_id: str | None, **options: Any) -> Run:
        if message is not None:
            options |= self._options
        try:
            return self.app.submit(apps.input_for(self.app, message), thread_id=thread_id, **options)
        except TypeError as error:
            raise WrongUse(str(error)) from None

    def schedule(self, name: str, cron: str, message: str, **options: Any) -> Schedule:
        try:
            return self.app.schedule(name, cron, apps.input_for(self.app, message), **options, **self._options)
        except TypeError as error:
            raise WrongUse(str(error)) from None

    def report(self, run: Run) -> Run:
        if self.as_json:
            output.print_json(data.result(run))
        elif run.status == "completed" and run.output != self._shown:
            output.say(output.as_text(run.output))
        if run.status == "failed":
            output.note(f"Error: Thread {run.thread_id!r} failed: {run.reason}", "red")
        elif run.status != "completed" and not self.as_json:
            output.note(f"Thread {run.thread_id} is {run.status}.", "bold")
            reports.next_steps(run, output.note, app=self._reference, location=location_to_name(self.app.runs))
        elif run.status == "completed" and not self.as_json:
            self._tell_of_next_turn(run)
        return run

    def _tell_of_next_turn(self, run: Run) -> None:
        now = self.app.runs.get(run.thread_id)
        if now.turn > run.turn and now.status == "queued":
            output.note("An enqueued message has the next turn.", "bold")
            reports.next_steps(now, output.note, app=self._reference, location=location_to_name(self.app.runs))

    def show_progress(self, text: str) -> None:
        spinner = self._spinner  # Read once: a tool's thread calls this.
        if spinner:
            spinner.update(Text(output.one_line(text), "dim"))

    def _show(self, event: Event) -> None:
        is_new = self.thread_id != event.thread_id
        self.thread_id = event.thread_id
        if self.as_json:
            return
        if event.kind == "token" and self._shows_tokens:
            self._spin(None)
            self._shown += event.text
            output.say(event.text, end="")
        elif event.kind == "started":
            if is_new and output.err.is_terminal:
                output.note(f"Thread {event.thread_id}")
            self._spin("thinking")
        elif event.call:
            call = event.call
            if self._shown:
                self._shown = ""
                output.say("")
            if event.kind == "tool_started":
                self._running[call.id] = output.one_line(call.tool)
                output.note(f"> {reports.call_line(call)}")
            else:
                self._running.pop(call.id, None)
                line = f"< {output.one_line(call.tool)} {call.status}{reports.outcome(call)}"
                output.note(line, reports.STYLES.get(call.status, "yellow"))
            self._spin(", ".join(self._running.values()) or "thinking")

    def _spin(self, text: str | None) -> None:
        if self._spinner is not None:
            self._spinner.stop()
        if text and output.err.is_terminal:
            self._spinner = output.err.status(Text(text, "dim"))
            self._spinner.start()
        else:
            self._spinner = None


class _Notes(logging.Handler):
    """Warnings are printed. A tool's lesser notes, such as how far indexing has come, show beside the spinner."""

    session: Session | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            output.note(record.getMessage(), "yellow")
        elif self.session is not None:
            self.session.show_progress(record.getMessage())


@contextmanager
def opened(reference: str, db: str | None, *, as_json: bool, runs_tools: bool = True) -> Iterator[Session]:
    def terminate(*_: object) -> None:
        raise Terminated

    signal.signal(signal.SIGTERM, terminate)
    notes = _Notes()
    logging.getLogger("agent_runtime").handlers = [notes]
    logging.getLogger("agent_runtime.registry").setLevel(logging.INFO)
    session = None
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for the answer.
            app = apps.load(reference, db, runs_tools=runs_tools)
            session = notes.session = Session(app, reference, as_json=as_json)
            yield session
    except (KeyboardInterrupt, Terminated) as stop:
        if session is not None and session.thread_id is not None:
            session.report(session.app.runs.get(session.thread_id))
        code = 130 if isinstance(stop, KeyboardInterrupt) else 143
        # A node that is still running would hold up an ordinary exit. All that counts is committed.
        if isinstance(stop.__context__, KeyboardInterrupt | Terminated | GeneratorExit):
            os._exit(code)
        sys.exit(code)
