"""The list of runs, with its filters, and those that need a person on top."""

from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel

from agent_runtime import Run
from agent_runtime.registry.notebook.markup import Html, count, join, tag
from agent_runtime.run import STATUSES
from agent_runtime.server import shapes
from agent_runtime.server.console import summaries
from agent_runtime.server.console.parts import Page, address, button, empty, heading, labelled, link, section
from agent_runtime.server.run_service import RunService

_PAGE = 50
_ON_TOP = 5


class Wanted(BaseModel):
    """What the address asks for. The days are those of the reader's `zone`."""

    status: shapes.Status | None = None
    words: str = ""
    label: str = ""
    of: str = ""  # An app's name.
    since: date | None = None
    until: date | None = None
    zone: str = "UTC"


def page(service: RunService, wanted: Wanted, before: str | None) -> Page:
    query = wanted.model_dump(include=set(Wanted.model_fields), exclude_defaults=True)
    body: list[Html | None] = [heading("Runs"), _filters(service, wanted)]
    if not query.keys() - {"zone"} and before is None:
        body.append(_need_a_person(service))
    try:
        found = _find(service, wanted, before)
        listed = summaries.list_of(service, found[:_PAGE]) if found else _none(service, bool(query or before))
    except ValueError as error:
        found, listed = [], tag("div", service.for_caller(str(error)), kind="note bad")
    older = None
    if len(found) > _PAGE:
        older = link("Older runs", "runs", kind="button", **query, before=found[_PAGE - 1].thread_id)
    tabs = [
        tag(
            "a",
            status or "all",
            href=f"#{address('runs', **query | {'status': status})}",
            aria_current="true" if status == wanted.status else None,
        )
        for status in (None, *STATUSES)
    ]
    body.append(section("Newest first", tag("nav", *tabs, kind="tabs", aria_label="Status"), listed, older))
    return Page("Runs", "runs", join(body))


def _find(service: RunService, wanted: Wanted, before: str | None) -> list[Run]:
    name, has_value, value = wanted.label.strip().partition("=")
    if bool(name) != bool(has_value):
        raise ValueError("Write a label as NAME=VALUE.")
    options: dict[str, Any] = {
        "status": wanted.status,
        "name": wanted.of or None,
        "labels": {name.strip(): value.strip()} if name else None,
        "search": wanted.words.strip() or None,
        "created_after": _start_of(wanted.since, wanted.zone),
        "created_before": _start_of(wanted.until, wanted.zone, days_later=1),
    }
    by_id = list(service.overview.runs_of([options["search"]])) if options["search"] and not before else []
    try:
        found = service.runs.list(limit=_PAGE + 1, before=before, **options)
    except ValueError:
        if by_id:  # An id needs no index of words.
            return by_id
        raise
    return by_id + [run for run in found if run.thread_id != options["search"]]


def _start_of(day: date | None, zone: str, days_later: int = 0) -> datetime | None:
    if day is None:
        return None
    try:
        return datetime.combine(day + timedelta(days_later), time(), ZoneInfo(zone))
    except (ZoneInfoNotFoundError, OverflowError, OSError):
        raise ValueError(f"{day} in the time zone {zone!r:.60} is no day that this server knows.") from None


def _filters(service: RunService, wanted: Wanted) -> Html:
    apps = dict.fromkeys(filter(None, [*service.apps, wanted.of]))
    app = tag("input", name="of", value=wanted.of, list="apps", placeholder="any")
    words = tag("input", name="words", type="search", value=wanted.words, placeholder="An order, a name or a thread id")
    return tag(
        "form",
        labelled("Words", words),
        labelled("Label", tag("input", name="label", value=wanted.label, placeholder="NAME=VALUE")),
        labelled("App", app),
        labelled("From", tag("input", name="since", type="date", value=wanted.since)),
        labelled("To", tag("input", name="until", type="date", value=wanted.until)),
        tag("datalist", *(tag("option", value=name) for name in apps), id="apps"),
        tag("input", type="hidden", name="status", value=wanted.status),
        button("Search"),
        data_go="runs",
        data_key="filters",
        role="search",
        kind="filters",
    )


def _need_a_person(service: RunService) -> Html | None:
    waits = service.overview.waits
    oldest = list(service.overview.runs_of([wait.thread_id for wait in waits[:_ON_TOP]]))
    failures, failed = service.overview.failures(_ON_TOP)
    crashed = [run for run in service.runs.list(status="crashed", limit=1000) if not run.parent]
    idle = [run for run in service.runs.list(status="waiting", limit=_PAGE) if not run.pending and not run.parent]
    groups = (
        (waits, oldest, f"{count(len(waits), 'thing')} to decide", "the oldest", address("inbox")),
        (failures, failed, count(failures, "failed run"), "the latest", address("runs", status="failed")),
        (crashed, crashed, count(len(crashed), "crashed run"), "the newest", address("runs", status="crashed")),
        (idle, idle, "Decided, and in need of a resume", "the newest", address("runs", status="waiting")),
    )
    parts = []
    for all_of_them, runs, title, which, where in groups:
        total = all_of_them if isinstance(all_of_them, int) else len(all_of_them)
        if runs:
            some = tag("span", f" These are {which}.", kind="dim") if total > _ON_TOP else None
            listed = summaries.list_of(service, runs[:_ON_TOP])
            parts.append(tag("div", tag("p", tag("a", title, href=f"#{where}"), ".", some), listed, data_key=where))
    return section("Need a person", *parts) if parts else None


def _none(service: RunService, is_filtered: bool) -> Html:
    if is_filtered:
        return empty("No run matches.", link("See all runs", "runs"))
    where = "" if service.caller.tenant else f"They are kept in {service.runs.location}. "
    if service.app:
        return empty("No runs yet.", where, link("Start one in the chat.", "chat"))
    return empty("No runs yet.", where, "If you expected some, check --db.")
