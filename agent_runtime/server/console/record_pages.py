"""Schedules, notices that are not delivered, and the audit trail."""

from collections.abc import Sequence
from typing import Any

from agent_runtime.display.story import arguments
from agent_runtime.registry.notebook.markup import Html, as_text, badge, dim, join, one_line, row, table, tag
from agent_runtime.server.console.parts import Page, button, empty, heading, link, section, when
from agent_runtime.server.run_service import RunService
from agent_runtime.values import NEVER, AuditEntry, Notice, Schedule

_PAGE = 100


def schedules(service: RunService) -> Page:
    rows = list(map(_schedule, service.runs.schedules()))
    listed = empty("No schedules.", "Define one with ", tag("code", "agent.schedule"), ".")
    if rows:
        listed = _wide(("Schedule", "When", "Next", "Last"), rows)
    notices = notices_html(service.runs.notices(limit=_PAGE)) or dim("All have been delivered.")
    return Page("Schedules", "schedules", join([heading("Schedules"), listed, section("Undelivered notices", notices)]))


def audit(service: RunService, before_id: int | None) -> Page:
    entries = service.overview.newest_in_audit(before_id, _PAGE + 1)
    exports = [
        button(label, type="button", data_download=f"api/audit?format={kind}", data_file=f"audit.{kind}")
        for label, kind in (("Download CSV", "csv"), ("Download JSON Lines", "jsonl"))
    ]
    body = [heading("Audit"), tag("div", *exports, kind="actions")]
    body.append(audit_html(entries[:_PAGE], with_threads=True) or empty("Nothing is recorded yet."))
    if len(entries) > _PAGE:
        body.append(link("Older entries", "audit", kind="button", before_id=entries[_PAGE - 1].id))
    return Page("Audit", "audit", join(body))


def audit_html(entries: Sequence[AuditEntry], *, with_threads: bool) -> Html | None:
    rows = []
    for entry in entries:
        thread = None
        if with_threads and entry.thread_id is not None:
            thread = dim(link(one_line(entry.thread_id, 40), "run", thread=entry.thread_id))
        who = one_line(entry.by or (f"a token of the role {entry.role}" if entry.role else "not named"), 80)
        unchecked = badge("unchecked") if entry.by and not entry.checked else None
        rows.append(row(when(entry.at), join([who, unchecked], " "), join([*_what(entry), thread]), tight=(0,)))
    return _wide(("When", "Who", "What"), rows) if rows else None


def notices_html(notices: Sequence[Notice]) -> Html | None:
    rows = [
        row(
            join([f"{notice.kind} ", link(one_line(notice.thread_id, 40), "run", thread=notice.thread_id)]),
            one_line(notice.to, 60),
            join([badge(f"tries: {notice.attempts}", "bad"), one_line(notice.error, 200)], " ") if notice.error else "",
            when(notice.next_try_at),
        )
        for notice in notices
    ]
    return _wide(("Notice", "To", "Why it failed", "Next try"), rows) if rows else None


def _what(entry: AuditEntry) -> list[Any]:
    details = {key: value for key, value in entry.details.items() if value not in (None, {}) and key != "pending"}
    action = details.pop("decision", entry.action.replace("_", " "))
    if entry.action == "edit":
        text = f"{details.get('tool')}({arguments(details.get('before'))}) to ({arguments(details.get('after'))})"
    elif "tool" in details:
        given = f": {as_text(details['value'])}" if "value" in details else ""
        text = f"{details['tool']}({arguments(details.get('args'))}){given}"
    else:
        text = arguments(details)
    return [tag("b", action), " ", tag("code", one_line(text, 600))]


def _schedule(schedule: Schedule) -> Html:
    last: list[object] = []
    if schedule.last_at and schedule.last_thread_id:
        last.append(link(when(schedule.last_at), "run", thread=schedule.last_thread_id))
    if schedule.skipped:
        last.append(tag("div", badge("skipped", "warn"), " ", one_line(schedule.skipped, 200)))
    about = dim(one_line(schedule.app, 40), schedule.tenant, one_line(as_text(schedule.input), 120))
    timing = join([tag("code", schedule.cron), dim(schedule.timezone)])
    next_time = dim("never") if schedule.next_at == NEVER else when(schedule.next_at)
    return row(join([tag("b", one_line(schedule.name, 60)), about]), timing, next_time, join(last))


def _wide(titles: Sequence[str], rows: list[Html]) -> Html:
    return tag("div", table(titles, rows), kind="records")
