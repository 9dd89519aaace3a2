"""What ties Procrastinate's job table to our run table, on Postgres.

A trigger adds a job in the very transaction that queues a run, so no submitter or decider needs Procrastinate, and
none can die between the two. A job is only a nudge: the sweep makes up for one that is missing, and a spare one does
nothing.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, bindparam, func, select, text

from agent_runtime.checkpointers.compat.postgres_silence import watched_async_class
from agent_runtime.checkpointers.db.columns import AnyText, Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.postgres import with_defaults
from agent_runtime.checkpointers.db.tables import runs
from agent_runtime.checkpointers.runs.states import RunStatus

T = TypeVar("T")

TASK = "agent_runtime.advance"
_GRACE_SECONDS = 2.0  # A run that was queued more lately than this is taken to have its job.

# A job that waits already is enough. Nor may any other trouble with the queue keep a run from being saved.
_FUNCTIONS = f"""
CREATE OR REPLACE FUNCTION agent_runtime_defer(thread_key bigint, priority integer) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM procrastinate_defer_jobs_v1(ARRAY[ROW(
        'agent_runtime_' || left(encode(sha256(convert_to(r.name, 'UTF8')), 'hex'), 20), '{TASK}', priority,
        NULL, 'agent_runtime ' || priority || ' ' || r.thread, jsonb_build_object('thread_id', t.thread_id), NULL
    )]::procrastinate_job_to_defer_v1[])
    FROM agent_runtime_runs r JOIN agent_runtime_threads t ON t.key = r.thread
    WHERE r.thread = thread_key AND NOT EXISTS (
        SELECT FROM procrastinate_jobs
        WHERE status = 'todo' AND queueing_lock = 'agent_runtime ' || agent_runtime_defer.priority || ' ' || thread_key
    );
EXCEPTION WHEN unique_violation THEN NULL;
END $$;

CREATE OR REPLACE FUNCTION agent_runtime_on_queued() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM agent_runtime_defer(NEW.thread, 0);
    RETURN NULL;
EXCEPTION WHEN OTHERS THEN RETURN NULL;
END $$;

CREATE TRIGGER agent_runtime_on_queued AFTER INSERT OR UPDATE OF status ON agent_runtime_runs
FOR EACH ROW WHEN (NEW.status = 'queued') EXECUTE FUNCTION agent_runtime_on_queued();
"""
_HAS_TRIGGER = text(
    "SELECT true FROM pg_trigger WHERE tgname = 'agent_runtime_on_queued' AND tgrelid = 'agent_runtime_runs'::regclass"
)
_HAS_JOBS = text(
    "SELECT true FROM pg_tables WHERE tablename = 'procrastinate_jobs' AND schemaname = ANY(current_schemas(false))"
)
_HAS_NO_JOB = text(
    "NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.status = 'todo' "
    "AND j.queueing_lock = 'agent_runtime 0 ' || agent_runtime_runs.thread)"
)
_DEFER_AT_ONCE = text("SELECT agent_runtime_defer(key, 1) FROM agent_runtime_threads WHERE thread_id = :id").bindparams(
    bindparam("id", type_=AnyText())
)
_DROP_SPARE = text(f"""
    DELETE FROM procrastinate_jobs WHERE id IN (
        SELECT id FROM procrastinate_jobs j WHERE task_name = '{TASK}' AND NOT EXISTS (
            SELECT FROM agent_runtime_threads t JOIN agent_runtime_runs r ON r.thread = t.key
            WHERE t.thread_id = j.args ->> 'thread_id'
            AND (r.status = 'running' OR (r.status = 'queued' AND j.status = 'todo'))
        ) FOR UPDATE SKIP LOCKED
    )
""")


class JobQueue:
    """The jobs of one agent's name."""

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name
        self._schema = database.dialect.schema
        stored = AnyText().process_bind_param(name, database.dialect.engine.dialect) or ""
        # Hashed, since it becomes part of a NOTIFY channel's name, which has 63 bytes.
        self.name = f"agent_runtime_{hashlib.sha256(stored.encode()).hexdigest()[:20]}"

    def connection_options(self) -> dict[str, Any]:
        """For psycopg."""
        engine = self._database.dialect.engine
        options = with_defaults(engine.dialect.create_connect_args(engine.url)[1])
        options.pop("context", None)
        if self._schema:
            path = self._quoted_schema().replace("\\", "\\\\").replace(" ", "\\ ")
            options["options"] = f"{options.get('options', '')} -c search_path={path}".strip()
        return options | {"prepare_threshold": None}

    def connection_class(self) -> type:
        """For psycopg's async pool: connections that do not wait for ever on a silent server."""
        return watched_async_class(self._database.location)

    def install(self, procrastinate_schema: str) -> None:
        def work(connection: Connection) -> None:
            self._database.dialect.lock_schema(connection)
            for is_there, statements in ((_HAS_JOBS, procrastinate_schema), (_HAS_TRIGGER, _FUNCTIONS)):
                if not connection.scalar(is_there):
                    connection.exec_driver_sql(statements, execution_options={"no_parameters": True})

        self._write(work)

    def defer_first(self, thread_ids: Sequence[str]) -> None:
        """Ahead of the runs that are queued."""
        for thread_id in thread_ids:
            self._write(lambda connection, given=thread_id: connection.execute(_DEFER_AT_ONCE, {"id": given}).close())  # type: ignore[misc]

    def mend(self, *, at_start: bool) -> None:
        """Give a job to each queued run that has none, and remove the jobs that no run needs."""
        due = select(runs.c.thread).where(runs.c.status == RunStatus.QUEUED, runs.c.name == self._name, _HAS_NO_JOB)
        if not at_start:
            due = due.where(runs.c.updated_at < Now() - _GRACE_SECONDS)
        # Each job is a subtransaction, and Postgres slows down for everyone past 64 of those.
        keys = due.order_by(runs.c.thread).limit(50).subquery()
        defer = select(func.agent_runtime_defer(keys.c.thread, 0))
        for _ in range(100):
            if self._write(lambda connection: len(connection.execute(defer).all())) < 50:
                break
        self._write(lambda connection: connection.execute(_DROP_SPARE).close())

    def thread_id(self, stored: str) -> str:
        """The id that a job holds is as the database keeps it."""
        return AnyText().process_result_value(stored, self._database.dialect.engine.dialect) or ""

    def _write(self, work: Callable[[Connection], T]) -> T:
        def in_schema(connection: Connection) -> T:
            if self._schema:
                connection.execute(select(func.set_config("search_path", self._quoted_schema(), True)))
            return work(connection)

        return self._database.write(in_schema)

    def _quoted_schema(self) -> str:
        return '"' + str(self._schema).replace('"', '""') + '"'
