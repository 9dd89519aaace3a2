"""A run in a few words: what it is about, how it went, what was decided, and what its forks have done."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from agent_runtime import Pending, Run
from agent_runtime.checkpointers import StorageError
from agent_runtime.display.item_view import status_badge
from agent_runtime.display.lists import note_on
from agent_runtime.display.pending_view import input_text, subject_of
from agent_runtime.display.story import arguments, story, text_of
from agent_runtime.registry.notebook.markup import Html, as_text, badge, count, dim, join, one_line, tag
from agent_runtime.server.console.parts import address, link, when
from agent_runtime.server.run_service import RunService
from agent_runtime.values import Decision

_SAID = 4
_DONE = {"approve": "Approved", "reject": "Rejected", "retry": "Retried", "resolve": "Resolved", "answer": "Answered"}
_WENT_WRONG = {"failed": "failed", "unknown": "of unknown outcome", "rejected": "rejected"}
_WAITS_FOR = {"approval": "Approve", "in_doubt": "In doubt:", "question": "Question:", "limit": "Past a limit:"}


def about(run: Run) -> str:
    try:
        given = next((one for one in run.inputs if one is not None), None)
    except StorageError:
        given = None
    if isinstance(given, dict) and given.keys() == {"tool", "args"}:
        return one_line(f"{given['tool']}({arguments(given['args'])})", 140)
    return one_line(input_text(given) if given else "", 140) or one_line(run.thread_id, 60)


def list_of(service: RunService, runs: list[Run], page: str = "run") -> Html:
    items = [
        tag(
            "li",
            tag("div", link(about(run), page, thread=run.thread_id), _what_next(run), _facts(run)),
            tag("span", *badges(run, went_wrong), kind="badges"),
            when(run.updated_at),
            data_key=address("run", thread=run.thread_id),
        )
        for run, went_wrong in zip(runs, service.overview.calls_that_went_wrong(runs), strict=True)
    ]
    return tag("ul", *items, kind="list runs")


def badges(run: Run, went_wrong: Counter[str]) -> list[Html]:
    """A run that came to its end is not shown as good if one of its calls did not."""
    status = badge(run.status, "warn") if went_wrong and run.status == "completed" else status_badge(run.status)
    calls = (badge(f"{count(number, 'call')} {_WENT_WRONG[how]}", "bad") for how, number in went_wrong.items())
    return [status, *calls]


def last_said(run: Run) -> Html:
    try:
        items = [item for item in story(run) if item.who != "system" and item.status not in ("waiting", "not started")]
    except StorageError as error:
        return dim(str(error))
    asked = [item for item in items[:-_SAID] if item.who in ("user", "input")][-1:]
    rows = []
    for item in [*asked, *items[-_SAID:]]:
        text = text_of(item.content)
        if item.who == "tool":
            text = f"{item.tool}({one_line(arguments(item.args), 160)}), {item.status.replace('_', ' ')}: {text}"
        rows += [tag("dt", item.who), tag("dd", one_line(text, 400))]
    return tag("dl", *rows, kind="said")


def confirmation(pending: Pending, action: str, value: Any) -> str:
    edit = value if action == "approve" and value is not None else None
    subject = subject_of(pending) if edit is None else f"{pending.tool}({arguments(edit)})"
    given = f" with {one_line(as_text([value])[1:-1], 200)}" if action in ("answer", "resolve") else ""
    return f"{_DONE[action]} {one_line(subject, 400)}{given}"


def verdict(made: Decision) -> Html:
    if made.action == "expire":
        return join([tag("b", "Expired"), ", ", when(made.at)])
    given = None
    if made.value is not None and made.value != made.args:
        text = arguments(made.value) if made.action == "approve" else as_text(made.value)
        given = join([" as " if made.action == "approve" else ": ", tag("code", one_line(text, 300))])
    return join([tag("b", _DONE[made.action]), made.by and f" by {one_line(made.by, 200)}", ", ", when(made.at), given])


def origin_of(service: RunService, run: Run) -> Html | None:
    fork = service.overview.origin(run.thread_id)
    if fork is None:
        return None
    source = link(one_line(fork.source, 60), "run", thread=fork.source)
    warning = ". Its calls are real, and may repeat those of its source."
    return tag("div", tag("b", "This is a fork"), " of ", source, f", from step {fork.step}", warning, kind="note warn")


def warnings_of_forks(service: RunService, run: Run, pending: Pending) -> Iterator[Html]:
    if pending.tool is None or not pending.actions:
        return
    fork = service.overview.origin(run.thread_id)
    if fork:
        yield dim(join(["This run is a fork of ", link(one_line(fork.source, 60), "run", thread=fork.source), "."]))
    own = {call.id for call in run.calls if call.status == "completed"} if fork else set()
    for other in service.overview.relatives(run):
        for call in other.calls:
            if call.tool != pending.tool or call.status in ("rejected", "failed") or call.id in own:
                continue
            if pending.args not in (call.args, call.asked_args):
                continue
            whose = "Its source " if fork and other.thread_id == fork.source else "The related run "
            did = {"waiting": "also waits to make", "completed": "has already made"}.get(call.status, "may have made")
            text = f" {did} this same call. If both run, it happens twice."
            there = link(one_line(other.thread_id, 60), "run", thread=other.thread_id)
            yield tag("div", tag("b", whose, there, text), kind="note bad")
            break


def _facts(run: Run) -> Html:
    labels = [one_line(f"{name}={value}", 40) for name, value in list(run.labels.items())[:3]]
    cost = f"model cost ${run.usage.thread_cost:.4f}" if run.usage.thread_cost else None
    return dim(one_line(run.thread_id, 40), one_line(run.name, 40), one_line(run.tenant or "", 40), *labels, cost)


def _what_next(run: Run) -> Html | None:
    asked = [pending for pending in run.pending if pending.actions]
    text = note_on(run)
    if asked:
        text = f"{_WAITS_FOR[asked[0].kind]} {subject_of(asked[0])}"
    more = f", and {len(asked) - 1:,} more" if len(asked) > 1 else ""
    return tag("div", one_line(text, 160), more, kind="about") if text else None
