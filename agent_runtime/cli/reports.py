"""Runs in words: a list of them, one in full, and what to do next."""

import json
import os
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from agent_runtime.cli.options import db_option
from agent_runtime.cli.output import as_text, count, one_line, out, say
from agent_runtime.display import lists, local, pending_view
from agent_runtime.values import NEVER

if TYPE_CHECKING:
    from agent_runtime import Call, Decision, Pending, Run
    from agent_runtime.values import AuditEntry, Notice, Schedule

STYLES = {
    "completed": "green",
    "running": "cyan",
    "waiting": "yellow",
    "in_doubt": "yellow",
    "unknown": "yellow",
    "stopped": "yellow",
    "crashed": "red",
    "failed": "red",
}
_STATUS_COLUMN = 1
_VALUES = {"resolve": " --value '\"the result that you found\"'", "answer": " --value '\"your answer\"'"}


def table(runs: "list[Run]") -> None:
    def row(run: "Run") -> tuple[str, ...]:
        note = one_line(lists.note_on(run), 50)
        return run.thread_id, run.status, run.name, str(run.turn), local.time(run.updated_at), note

    columns(("THREAD", "STATUS", "NAME", "TURNS", "UPDATED", "NOTE"), list(map(row, runs)))


def checkpoints(run: "Run") -> None:
    rows = [
        (point.id, str(point.step), point.source, local.time(point.created_at), ", ".join(point.next))
        for point in run.checkpoints
    ]
    columns(("CHECKPOINT", "STEP", "SOURCE", "SAVED", "NEXT"), list(rows))


def schedules(found: "list[Schedule]") -> None:
    rows: list[tuple[str, ...]] = [
        (
            one.name,
            one.app,
            one.cron,
            one.timezone,
            "never" if one.next_at == NEVER else local.zoned(one.next_at),
            one.last_thread_id or "",
            one.skipped or "",
        )
        for one in found
    ]
    columns(("NAME", "APP", "CRON", "ZONE", "NEXT", "LAST RUN", "SKIPPED"), rows)


def notices(found: "list[Notice]") -> None:
    rows: list[tuple[str, ...]] = [
        (one.thread_id, one.kind, one.to, str(one.attempts), local.time(one.next_try_at), one.error or "")
        for one in found
    ]
    columns(("THREAD", "KIND", "TO", "TRIES", "NEXT TRY", "ERROR"), rows)


def audit(found: "list[AuditEntry]") -> None:
    def who(entry: "AuditEntry") -> str:
        if entry.by is None:
            return f"a token of the role {entry.role}" if entry.role else ""
        return entry.by if entry.checked else f"{entry.by} (unchecked)"

    rows: list[tuple[str, ...]] = [
        (local.time(one.at), one.action, who(one), one.thread_id or "", one_line(one.details, 200)) for one in found
    ]
    columns(("WHEN", "ACTION", "BY", "THREAD", "DETAILS"), rows)


def columns(titles: tuple[str, ...], body: list[tuple[str, ...]]) -> None:
    """No cell is cut or wrapped, so that an id can be copied and a line can be searched."""
    rows = [titles, *(tuple(one_line(cell, None) for cell in row) for row in body)]
    widths = [max(cell_len(row[at]) for row in rows) for at in range(len(rows[0]))]
    for row in rows:
        line = Text(style="bold" if row is rows[0] else "")
        for at, cell in enumerate(row):
            padding = " " * (widths[at] - cell_len(cell) + 2)
            style = STYLES.get(cell, "") if at == _STATUS_COLUMN else ""
            line.append(cell + padding, style)
        line.rstrip()
        out.print(line)


def in_full(run: "Run") -> None:
    usage = run.usage
    say(f"Thread {one_line(run.thread_id, None)}: {run.status}", f"bold {STYLES.get(run.status, '')}")
    if run.turn:
        about = f"{run.name}, role {run.role}, turn {run.turn}"
    else:
        about = "Saved by a graph, with no journal"
    if run.tenant:
        about += f", tenant {one_line(run.tenant)}"
    say(f"{about}, updated {local.time(run.updated_at)}", "dim")
    if usage.model_calls:
        counted = f"This turn: {count(usage.model_calls, 'model call')}, {usage.total_tokens:,} tokens"
        if usage.cached_tokens:
            counted += f", {usage.cached_tokens:,} of them cached"
        if usage.reasoning_tokens:
            counted += f", {usage.reasoning_tokens:,} for reasoning"
        if usage.cost is not None:
            counted += f", ${usage.cost:.4f}"
        say(counted, "dim")
    if usage.thread_tokens > usage.total_tokens:
        cost = "" if usage.thread_cost is None else f", ${usage.thread_cost:.4f}"
        say(f"All turns: {usage.thread_tokens:,} tokens{cost}", "dim")
    _section("Labels", [one_line(f"{name}={value}", None) for name, value in run.labels.items()])
    _section("Conversation", [line for message in run.messages for line in _message(message)])
    _section("Tool calls", [line for call in run.calls for line in _call(call)])
    _section("Decisions", [_decision(made) for made in run.decisions])
    _section("Signals", [one_line(pending_view.signal_text(signal), 300) for signal in run.signals])
    _section("Enqueued", [one_line(pending_view.input_text(given), 300) for given in run.enqueued])
    if run.status == "completed" and run.turn and not isinstance(run.output, str):
        _section("Output", [one_line(run.output, 2000)])


def call_line(call: "Call | Pending", width: int | None = 120) -> str:
    return f"{one_line(call.tool)} {one_line(call.args, width)}"


def outcome(call: "Call") -> str:
    text = ""
    if call.status == "completed":
        text = f" -> {one_line(getattr(call.result, 'content', call.result))}"
    elif call.error:
        text = f" -> {one_line(call.error, 300)}"
    if call.attempts > 1:
        text += f" (attempt {call.attempts})"
    return text


def describe(pending: "Pending") -> str:
    """Arguments are never shortened here: a person is about to vouch for them."""
    if not pending.actions:
        return one_line(pending_view.pending_text(pending), None)
    if pending.kind == "question":
        question = one_line(pending.question, None)
        if pending.tool:
            return f"Question from {one_line(pending.tool)}: {question}"
        return f"Question: {question}"
    terms = "".join(f"\n  {one_line(fact, None)}" for fact in pending_view.terms_of(pending))
    if pending.kind == "approval":
        warning = f". {one_line(pending.reason, None)}" if pending.reason else ""
        return f"Approval needed: {call_line(pending, None)}{warning}{terms}"
    if pending.kind == "limit":
        call = f"{call_line(pending, None)}. " if pending.tool else ""
        return f"Past a limit: {call}{one_line(pending.reason, None)}{terms}"
    text = f"In doubt: {call_line(pending, None)}. {one_line(pending.reason, None)}"
    if pending.idempotency_key:
        text += f" Its idempotency key is {pending.idempotency_key}."
    return text


def next_steps(run: "Run", write: Callable[[str, str], None], *, app: str | None, location: str | None) -> None:
    """What the run waits for, and the commands that move it on."""
    app = app or _file_of(run)
    thread = shlex.quote(run.thread_id)
    db = db_option(location)

    def with_app(verb: str, *words: str) -> None:
        if app is not None:
            command(verb, shlex.quote(app), *words)
        else:
            command(verb, "app.py", *words)
            write(f"  In place of app.py, name the file that has {one_line(repr(run.name or 'its graph'))}.", "dim")

    def command(verb: str, *words: str, options: str = "") -> None:
        arguments = " ".join(words)
        if run.thread_id.startswith("-"):  # It would be read as an option.
            text = f"{db}{options} -- {arguments}"
        else:
            text = f" {arguments}{options}{db}"
        write(f"  agent-runtime {verb}{one_line(text, None)}", "cyan")

    if run.reason:
        write(run.reason, STYLES.get(run.status, ""))
    for pending in run.pending:
        write(describe(pending), "yellow")
        role = "" if pending.role in (None, "observer", "operator") else f" --role {pending.role}"
        for action in pending.actions:
            command("decide", thread, pending.id, action, options=_value_for(action, pending) + role)
        if pending.signal is not None:
            command("signal", thread, shlex.quote(pending.signal))
    if not run.turn and run.status == "stopped":
        if "interrupt" in (run.reason or ""):
            write("Carry it on with its own graph, or see its question with:", "")
            with_app("resume", thread)
        else:
            write("Carry it on with its own graph.", "")
    elif run.status == "queued" or (run.submitted and run.status in ("waiting", "crashed")):
        if run.status == "waiting":
            write("It then goes on in a server or a worker. If none is up:", "")
        else:
            write("It goes on in a server or a worker. If none is up:", "")
        with_app("worker")
    elif run.pending and not any(pending.actions for pending in run.pending):
        write("A server or a worker then carries it on. If none is up:", "")
        with_app("resume", thread)
    elif run.status in ("waiting", "crashed", "stopped", "failed"):
        write("Then carry on with:" if run.pending else "Carry on with:", "")
        with_app("resume", thread)


def _value_for(action: str, pending: "Pending") -> str:
    if action == "approve" and pending.kind == "approval" and pending.approvals_needed > 1:
        # What was shown, so that another approver's edit cannot be approved unseen.
        return f" --value {shlex.quote(json.dumps(pending.args))}"
    return _VALUES.get(action, "")


def _file_of(run: "Run") -> str | None:
    """None if a program began its turn, or if the file is not on this machine."""
    from agent_runtime.run import app_file_of

    file = app_file_of(run)
    if file is None or not os.path.isabs(file):
        return file
    if not (os.path.exists(file) or os.path.exists(file.rpartition(":")[0])):
        return None
    return file.removeprefix(os.getcwd() + os.sep)


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{title}", "bold")
        for line in lines:
            say(f"  {line}")


def _call(call: "Call") -> list[str]:
    lines = [f"{call.status:9}  {call_line(call)}{outcome(call)}"]
    if call.asked_args is not None:
        lines.append(f"{'':9}  edited by a person; asked for {one_line(call.asked_args)}")
    if call.attempts:
        lines.append(f"{'':9}  idempotency key {call.idempotency_key}")
    return lines


def _decision(made: "Decision") -> str:
    line = f"{local.time(made.at)}  {made.action} {made.tool or made.kind}"
    if made.by:
        line += f" by {one_line(made.by)}"
    if made.value is not None:
        line += f": {one_line(made.value)}"
    return line


def _message(message: object) -> list[str]:
    kind = getattr(message, "type", "")
    text = str(getattr(message, "text", ""))
    if kind == "tool":
        lines = [one_line(text, 200)]
    else:
        lines = as_text(text).splitlines()
    lines += [f"calls {one_line(call['name'])} {one_line(call['args'])}" for call in getattr(message, "tool_calls", ())]
    if not lines:
        return []
    who = {"human": "user", "ai": "model"}.get(kind, kind)
    first, *rest = lines
    return [f"{who:6} {first}", *(f"{'':6} {line}" for line in rest)]
