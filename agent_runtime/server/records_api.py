"""The routes for the audit trail and for Prometheus."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Gauge, generate_latest
from pydantic import AwareDatetime
from starlette.responses import Response, StreamingResponse

from agent_runtime.display import exports
from agent_runtime.run import STATUSES
from agent_runtime.runs import figures_of
from agent_runtime.server import shapes
from agent_runtime.server.api import TheDesk, guarded_router
from agent_runtime.server.replies import reply

routes = guarded_router()
scraped = APIRouter(include_in_schema=False)  # Where Prometheus looks by default.

_EXPORTS = {"jsonl": (exports.as_json_lines, "application/jsonl"), "csv": (exports.as_csv, "text/csv")}


@routes.get(
    "/audit", response_model=shapes.Audit, responses={200: {"content": {"application/jsonl": {}, "text/csv": {}}}}
)
def read_audit(
    service: TheDesk,
    after: AwareDatetime | None = None,
    before: AwareDatetime | None = None,
    thread_id: str | None = None,
    tenant: str | None = None,
    after_id: Annotated[int | None, Query(ge=0, lt=2**62, description="The `next` of the page before.")] = None,
    limit: Annotated[int | None, Query(ge=1, le=1000, description="Left out, 100, or for an export all.")] = None,
    format: Literal["json", "jsonl", "csv"] = "json",
) -> Response:
    """Who did what, oldest first."""
    where = {"after": after, "before": before, "thread_id": thread_id, "tenant": tenant, "after_id": after_id}
    read = partial(service.runs.audit, **where)  # type: ignore[arg-type]
    if format == "json":
        size = limit or 100
        found = read(limit=size + 1)
        return reply({"entries": found[:size], "next": found[size - 1].id if len(found) > size else None})
    write, media_type = _EXPORTS[format]
    entries = exports.in_pages(read, limit)
    first = list(islice(entries, 1))  # So that an error comes before the reply has begun.
    headers = {"Content-Disposition": f'attachment; filename="audit.{format}"'}
    return StreamingResponse(_in_chunks(write(chain(first, entries))), media_type=media_type, headers=headers)


@scraped.get("/metrics")
@routes.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def read_metrics(service: TheDesk) -> Response:
    """For Prometheus. They are read from the database, so any one server gives those of all."""
    figures = figures_of(service.runs, service.caller.tenant)
    registry = CollectorRegistry()
    by_status = Gauge("agent_runtime_runs", "Runs, by their status.", ["app", "status"], registry=registry)
    by_app = [
        (Gauge(f"agent_runtime_{name}", about, ["app"], registry=registry), values)
        for name, about, values in (
            ("calls_in_doubt", "Calls of unknown outcome that need a person.", figures.calls_in_doubt),
            ("oldest_wait_seconds", "The longest that anything has waited for a person.", figures.oldest_wait),
            ("queue_delay_seconds", "The longest that a queued run has waited for a worker.", figures.queue_delay),
            ("undelivered_notices", "Notices that are not delivered yet.", figures.undelivered_notices),
        )
    ]
    for app in sorted({*service.apps, *(app for app, _ in figures.runs)}):
        label = app.encode(errors="replace").decode()
        for status in STATUSES:
            by_status.labels(label, status).set(figures.runs[app, status])
        for gauge, values in by_app:
            gauge.labels(label).set(values.get(app, 0))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _in_chunks(lines: Iterator[str]) -> Iterator[str]:
    """Each item costs a trip to a thread."""
    while chunk := "".join(islice(lines, 500)):
        yield chunk
