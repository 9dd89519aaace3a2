"""`chat`: a turn for each line, and a prompt for each thing that the run waits for."""

import sys
import uuid
from typing import Any

from agent_runtime import InvalidDecision, Pending, Run, ThreadBusy, UnknownThread
from agent_runtime.cli import output, reports
from agent_runtime.cli.options import DONE, WrongUse, exit_code, parse_json
from agent_runtime.cli.session import Session
from agent_runtime.display import answers

_PROMPTS = {
    "approval": "approve (y), reject (n) [NOTE], or edit JSON",
    "in_doubt": "retry, resolve RESULT, or reject [NOTE]",
    "limit": "approve (y), or reject (n) [NOTE]",
    "question": "answer",
}
_SHORT = {"y": "approve", "yes": "approve", "n": "reject", "no": "reject"}


def converse(session: Session, thread_id: str | None) -> int:
    thread_id = session.thread_id = thread_id or uuid.uuid4().hex[:16]
    output.note(f"Thread {thread_id}. /resume carries on a stopped or due turn, and /exit or Ctrl-D leaves.")
    try:
        run: Run | None = session.app.runs.get(thread_id)
    except UnknownThread:
        run = None
    if run is not None and run.status in ("crashed", "stopped", "failed"):
        output.note(f"Its last turn is {run.status}.", "yellow")
    while True:
        message = None
        try:
            if run is not None and run.status == "waiting" and not _waits_for_nobody(run):
                for pending in filter(lambda one: one.actions, run.pending):
                    _decide(session, thread_id, pending)
            else:
                line = _read("you")
                if line in ("/exit", "/quit"):
                    raise EOFError
                if not line:
                    continue
                if line != "/resume":
                    message = line
        except (EOFError, KeyboardInterrupt):
            if run is None:
                return DONE
            if run.status == "waiting":
                session.report(session.app.runs.get(thread_id))
            return exit_code(run.status)
        run = _turn(session, message, thread_id) or run


def _turn(session: Session, message: str | None, thread_id: str) -> Run | None:
    try:
        run = session.send(message, thread_id)
    except KeyboardInterrupt:
        run = session.app.runs.get(thread_id)
    except (ThreadBusy, UnknownThread, WrongUse) as error:
        output.note(str(error), "red")
        if isinstance(error, ThreadBusy):
            return session.app.runs.get(thread_id)
        return None
    if run.status == "waiting" and not session.as_json and not _waits_for_nobody(run):
        return run
    return session.report(run)


def _waits_for_nobody(run: Run) -> bool:
    return bool(run.pending) and not any(pending.actions for pending in run.pending)


def _decide(session: Session, thread_id: str, pending: Pending) -> None:
    output.note(reports.describe(pending), "yellow")
    while pending in session.app.runs.get(thread_id).pending:  # Someone else may decide it meanwhile.
        try:
            action, value = _decision(pending, _read(_prompt_for(pending)))
            session.app.runs.decide(thread_id, pending.id, action, value=value, by=session.by)
        except (InvalidDecision, WrongUse) as error:
            output.note(str(error), "red")


def _decision(pending: Pending, line: str) -> tuple[str, Any]:
    if line in ("/exit", "/quit"):
        raise EOFError
    if pending.kind == "question":
        return "answer", _typed(line, pending.schema)
    word, _, rest = line.partition(" ")
    action = word.lower()
    if pending.kind in ("approval", "limit"):
        action = _SHORT.get(action, action)
    if action == "edit" or (action == "approve" and rest):
        return "approve", parse_json(rest, "The new arguments")
    if action == "resolve":
        if not rest:
            raise WrongUse("Write the result that you found after resolve.")
        return action, _typed(rest, None)
    return action, rest or None


def _prompt_for(pending: Pending) -> str:
    schema = pending.schema or {}
    choices = answers.choices_of(answers.plain_schema(schema, schema))
    if choices:
        return output.one_line(f"answer ({', '.join(label for label, _ in choices)})", 200)
    return _PROMPTS[pending.kind] if answers.takes_text(schema) else "answer, as JSON"


def _typed(text: str, schema: dict[str, Any] | None) -> Any:
    word, _, rest = text.partition(" ")
    try:
        return answers.from_json(rest, "The text") if word == "/json" else answers.value_of(text, schema)
    except ValueError as error:
        raise WrongUse(str(error)) from None


def _read(prompt: str) -> str:
    output.err.print(f"{prompt}> ", style="bold", end="")
    line = sys.stdin.readline()
    if not line or not sys.stdin.isatty():
        output.err.print()
    if not line:
        raise EOFError
    return line.strip()
