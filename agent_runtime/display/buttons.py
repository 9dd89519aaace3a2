"""Buttons under a waiting run."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from agent_runtime.display import answers, live, local
from agent_runtime.display.pending_view import subject_of
from agent_runtime.display.run_view import MAX_PENDING
from agent_runtime.display.shown import ShownRun
from agent_runtime.registry.notebook import kernel
from agent_runtime.registry.notebook.markup import bare, dim, one_line, tag
from agent_runtime.values import Pending

_HINTS = {
    "approval": "A note, if you reject",
    "in_doubt": "The result that you found, or a note",
    "limit": "A note, if you reject",
    "question": "Your answer",
}
_LOOKS = {"approve": "success", "reject": "danger", "answer": "primary", "resolve": "primary"}
_MOST_CHOICES = 6
_MUST_TYPE = {"resolve": "the result that you found", "answer": "your answer"}


def show_buttons(
    run: ShownRun,
    decide: Callable[..., ShownRun],
    get_run: Callable[[], ShownRun],
    resume: Callable[[str], object] | None,
) -> None:
    """With `resume`, the run is carried on once all that it waits for is decided."""
    handle = live.display(live.bundle(run), raw=True, display_id=True)
    try:
        widgets = kernel.widgets()
    except ImportError as error:
        hint = f"Decide with runs.decide. {error}"
        live.display({"text/html": bare(dim(hint)), "text/plain": hint}, raw=True)
        return
    buttons = _Buttons(widgets, run, decide, get_run, resume, handle)
    live.display(kernel.described(buttons.box, "Buttons to decide with. They need a running kernel."))


def _to_decide(run: ShownRun) -> list[Pending]:
    return [pending for pending in run.pending if pending.actions]


class _Buttons:
    def __init__(
        self,
        widgets: Any,
        run: ShownRun,
        decide: Callable[..., ShownRun],
        get_run: Callable[[], ShownRun],
        resume: Callable[[str], object] | None,
        handle: Any,
    ) -> None:
        self._widgets = widgets
        self._handle = handle
        self._record_decision = decide
        self._get_run = get_run
        self._resume = resume
        self._thread_id = run.thread_id
        self._rows: dict[str, Any] = {}
        self._said = widgets.HTML()
        self.box = widgets.VBox()
        self._offer(run)

    def _offer(self, run: ShownRun) -> None:
        self._rows = {one.id: self._rows.get(one.id) or self._row(one) for one in _to_decide(run)[:MAX_PENDING]}
        self.box.children = [*self._rows.values(), self._said]

    def _row(self, pending: Pending) -> Any:
        widgets = self._widgets
        typed = widgets.Text(placeholder=_HINTS[pending.kind], layout={"width": "250px", "flex": "none"})
        is_json = widgets.Checkbox(description="JSON", indent=False, layout={"width": "70px", "flex": "none"})
        schema = pending.schema or {}
        choices = answers.choices_of(answers.plain_schema(schema, schema))

        def button(label: str, action: str, get_value: Callable[[], Any]) -> Any:
            look = {"button_style": _LOOKS.get(action, ""), "layout": {"width": "90px", "flex": "none"}}
            made = widgets.Button(description=label, tooltip=label, **look)
            made.on_click(lambda _: self._decide(pending, action, get_value))
            return made

        def value_for(action: str) -> Any:
            if action not in _MUST_TYPE:
                return typed.value.strip() or None if action == "reject" else None
            if not typed.value.strip():
                raise ValueError(f"Type {_MUST_TYPE[action]} first.")
            return (
                answers.from_json(typed.value, "The text") if is_json.value else answers.value_of(typed.value, schema)
            )

        if 0 < len(choices) <= _MOST_CHOICES:
            controls = [button(label, "answer", partial(dict(choices).get, label)) for label, _ in choices]
        else:
            controls = [
                *(button(action.title(), action, partial(value_for, action)) for action in pending.actions),
                typed,
            ]
            if _MUST_TYPE.keys() & set(pending.actions):
                controls.append(is_json)
        return widgets.HBox([*controls, widgets.HTML(bare(tag("code", one_line(subject_of(pending), 60))))])

    def _decide(self, pending: Pending, action: str, get_value: Callable[[], Any]) -> None:
        try:
            value = get_value()
        except ValueError as error:
            self._say(str(error), "warn")
            return
        token = live.into.set(self._handle)
        try:
            run = self._record_decision(pending.id, action, value=value, by=local.user_name())
            self._offer(run)
            self._said.value = ""
            if not _to_decide(run) and self._resume is not None:
                self._resume(self._thread_id)
            elif not _to_decide(run):
                self._say(f"Recorded. Carry on with resume({self._thread_id!r}).", "good")
        except Exception as error:  # Raised from a button, it would go to a log that nobody has open.
            self._say(str(error), "bad")
        finally:
            live.into.reset(token)
            with suppress(LookupError):
                run = self._get_run()
                self._handle.update(live.bundle(run), raw=True)
                self._offer(run)

    def _say(self, text: str, tone: str) -> None:
        self._said.value = bare(tag("div", text, kind=f"note {tone}"))
