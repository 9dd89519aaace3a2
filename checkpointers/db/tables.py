"""The tables."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    true,
)

from agent_runtime.checkpointers.db.columns import AnyText, Digest, DigestText, Id, Payload, Serial

metadata = MetaData()

format_version = Table(
    "agent_runtime_format", metadata, Column("version", Integer, primary_key=True, autoincrement=False)
)

# One row if the database is encrypted: see encryption.py.
encryption = Table("agent_runtime_encryption", metadata, Column("proof", LargeBinary, primary_key=True))

# Other tables point at `key`. A key is never used twice, so nothing remembered of a deleted thread can match.
threads = Table(
    "agent_runtime_threads",
    metadata,
    Column("key", Serial, primary_key=True),
    Column("thread_id", AnyText, nullable=False, unique=True),
    Column("revision", Integer, nullable=False, server_default="0"),  # Goes up when pieces are removed.
    Column("origin", Text),  # For a thread that was copied in whole: see forks.py and importing.py.
    sqlite_autoincrement=True,
)

# Parts of values, stored once a thread under the hash of their content: see pieces.py.
pieces = Table(
    "agent_runtime_pieces",
    metadata,
    Column("thread", BigInteger, primary_key=True),
    Column("digest", Digest, primary_key=True),
    Column("base", Digest),
    Column("data", Payload, nullable=False),
)

# `seq` orders checkpoints. Their ids come from the writer's clock, which may be wrong.
checkpoints = Table(
    "agent_runtime_checkpoints",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("ns", AnyText, nullable=False),
    Column("checkpoint_id", Id, nullable=False),
    Column("parent_id", Id),
    Column("turn", Integer),  # In a run, the last turn whose input it holds.
    Column("data", Payload, nullable=False),
    Index("agent_runtime_checkpoints_by_id", "thread", "checkpoint_id", "ns", unique=True),
    Index("agent_runtime_checkpoints_in_order", "thread", "ns", "seq"),
)

# One row for each call of put_writes.
writes = Table(
    "agent_runtime_writes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("ns", AnyText, nullable=False),
    Column("checkpoint_id", Id, nullable=False),
    Column("data", Payload, nullable=False),
    Index("agent_runtime_writes_by_checkpoint", "thread", "checkpoint_id"),
)

runs = Table(
    "agent_runtime_runs",
    metadata,
    Column("thread", Serial, primary_key=True, autoincrement=False),
    Column("name", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("parent_id", AnyText),  # The thread of the run that started it from a handler or a node.
    Column("replay_of", AnyText),  # The thread whose recorded outcomes stand in for its tools.
    Column("role", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("applied_turn", Integer, nullable=False),  # The last turn whose input has reached a checkpoint.
    Column("token", Text, nullable=False),
    Column("owner", AnyText, nullable=False),
    Column("lease_seconds", Double, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("submitted", Boolean, nullable=False),  # Workers run this turn, so a decision queues it again.
    Column("crashes", Integer, nullable=False),  # Since it last saved any work.
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("model_calls", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),  # While running, the lease ends `lease_seconds` after this.
    Column("trace", Text),  # The OpenTelemetry span that last ran or submitted this turn.
    Column("reason", Payload),
    Column("result", Payload),
    Column("cached_tokens", BigInteger, nullable=False, server_default="0"),
    Column("cache_write_tokens", BigInteger, nullable=False, server_default="0"),
    Column("reasoning_tokens", BigInteger, nullable=False, server_default="0"),
    Column("wake_at", Double),  # From when it can go on with nobody's help. Cleared when a runner takes it.
    Column("cost", BigInteger, nullable=False, server_default="0"),  # In billionths of a US dollar.
    Column("priced_calls", Integer, nullable=False, server_default="0"),  # The model calls that `cost` covers.
    Column("earlier_tokens", BigInteger, nullable=False, server_default="0"),  # Of the turns before this one.
    Column("earlier_cost", BigInteger),  # The same. NULL if it is not known.
    Column("tenant", AnyText),
    Column("labels", Payload),
    Column("is_indexed", Boolean, nullable=False, server_default=false()),  # Whether its words are: see search.py.
    Index("agent_runtime_runs_by_status", "status", "thread"),
)
WAKES_BY_ITSELF = runs.c.wake_at.is_not(None) & runs.c.parent_id.is_(None)  # A nested run is woken by its parent.
runs_by_wake = Index(
    "agent_runtime_runs_by_wake",
    runs.c.name,
    runs.c.status,
    runs.c.wake_at,
    sqlite_where=WAKES_BY_ITSELF,
    postgresql_where=WAKES_BY_ITSELF,
)

_HAS_TENANT = runs.c.tenant.is_not(None)
runs_by_tenant = Index(
    "agent_runtime_runs_by_tenant", runs.c.tenant, runs.c.thread, sqlite_where=_HAS_TENANT, postgresql_where=_HAS_TENANT
)
IS_UNINDEXED = runs.c.is_indexed == false()
runs_to_index = Index(
    "agent_runtime_runs_to_index", runs.c.thread, sqlite_where=IS_UNINDEXED, postgresql_where=IS_UNINDEXED
)

labels = Table(
    "agent_runtime_labels",
    metadata,
    Column("thread", BigInteger, primary_key=True),
    Column("digest", Digest, primary_key=True),  # Of a name and its value.
    Index("agent_runtime_labels_by_digest", "digest", "thread"),
    sqlite_with_rowid=False,
)

# Each accepted input. Kept out of `runs`, whose row is rewritten at every commit.
turns = Table(
    "agent_runtime_turns",
    metadata,
    Column("thread", BigInteger, primary_key=True),
    Column("turn", Integer, primary_key=True),
    Column("role", Text, nullable=False),  # As the turn began.
    Column("request_id", AnyText),
    Column("fingerprint", DigestText, nullable=False),
    Column("input", Payload, nullable=False),
    Column("variables", Payload, nullable=False),
    Column("due_at", Double),  # It does not begin before this.
    Column("actors", Payload),  # Who sent it: see actors.py.
)

# Messages that wait for a turn of their own: see enqueued.py.
enqueued = Table(
    "agent_runtime_enqueued",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("interrupts", Boolean, nullable=False),
    Column("role", Text),
    Column("request_id", AnyText),
    Column("fingerprint", DigestText, nullable=False),
    Column("input", Payload, nullable=False),
    Column("variables", Payload),
    Column("due_at", Double),
    Column("trace", Text),
    Column("actors", Payload),
    Index("agent_runtime_enqueued_by_thread", "thread"),
)

# Each change of a run's status, and each start and end of a call: see timeline.py.
events = Table(
    "agent_runtime_events",
    metadata,
    Column("thread", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("turn", Integer, nullable=False),
    Column("status", Text, nullable=False),  # Of the call, if there is one, and else of the run.
    Column("at", Double),  # A call has its own times.
    Column("call", DigestText),
    Column("attempt", Integer),
    Column("reason", Payload),  # Why the run stopped or failed.
    sqlite_with_rowid=False,
)

# The outcomes that a replay's calls are given.
recordings = Table(
    "agent_runtime_recordings",
    metadata,
    Column("thread", Serial, primary_key=True, autoincrement=False),
    Column("data", Payload, nullable=False),
)

# The journal of tool calls.
calls = Table(
    "agent_runtime_calls",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("scope", LargeBinary, nullable=False),
    Column("id", DigestText, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("step", Integer, nullable=False),  # That of the root graph's checkpoint under which it was made.
    Column("tool", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("request", Payload, nullable=False),
    Column("result", Payload),
    Column("progress", Payload),
    Index("agent_runtime_calls_by_id", "thread", "scope", "id", unique=True),
)

# What a run has waited for, and how each wait ended: by a person's decision, a signal, or the time.
gates = Table(
    "agent_runtime_gates",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("id", DigestText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("open", Boolean, nullable=False),  # The run stopped at this pending the last time that it waited.
    Column("request", Payload, nullable=False),
    Column("decision", Payload),
    Column("decided_at", Double),  # Alone, it says that a signal has come which the run has yet to take.
    Column("scope", LargeBinary),  # Of a timer or a wait for a signal, in the run whose code reached it.
    Column("asked_at", Double),
    Column("escalates_at", Double),  # Until that has been told of.
    Index("agent_runtime_gates_by_id", "id", "thread", unique=True),
    Index("agent_runtime_gates_by_thread", "thread"),
)
gates_that_are_open = Index(
    "agent_runtime_gates_that_are_open",
    gates.c.kind,
    gates.c.thread,
    sqlite_where=gates.c.open == true(),
    postgresql_where=gates.c.open,
)
_MAY_ESCALATE = gates.c.escalates_at.is_not(None)
gates_to_escalate = Index(
    "agent_runtime_gates_to_escalate", gates.c.escalates_at, sqlite_where=_MAY_ESCALATE, postgresql_where=_MAY_ESCALATE
)

# A signal stays once it is taken, so that a repeat of it is known.
signals = Table(
    "agent_runtime_signals",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("id", DigestText, nullable=False),  # From its name and its request id.
    Column("name", DigestText, nullable=False),
    Column("content", Payload, nullable=False),
    Column("sent_at", Double, nullable=False),
    Column("taken_by", DigestText),  # The id of a wait.
    Column("taken_at", Double),
    Index("agent_runtime_signals_by_id", "thread", "id", unique=True),
    Index("agent_runtime_signals_by_taker", "thread", "taken_by"),
)

# One row for each recipient of a notice, until it is delivered.
notices = Table(
    "agent_runtime_notices",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("id", Text, nullable=False),
    Column("recipient", DigestText, nullable=False),  # A hash of the app's name and the recipient's address.
    Column("content", Payload, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),  # Of its next try.
    Column("attempts", Integer, nullable=False),
    Column("error", Payload),
    Index("agent_runtime_notices_by_due", "recipient", "due_at"),
    Index("agent_runtime_notices_by_thread", "thread"),
)

schedules = Table(
    "agent_runtime_schedules",
    metadata,
    Column("app", AnyText, primary_key=True),
    Column("tenant", AnyText, primary_key=True),  # Empty for none.
    Column("name", AnyText, primary_key=True),
    Column("cron", Text, nullable=False),
    Column("timezone", Text, nullable=False),
    Column("request", Payload, nullable=False),  # What each firing submits.
    Column("due_at", Double, nullable=False),
    Column("last_at", Double),
    Column("last_thread_id", AnyText),
    Column("skipped", Payload),  # Why its latest time started no run.
    Index("agent_runtime_schedules_by_due", "app", "due_at"),
)

# A limit's total, and the uses that make it up: see limits.py. They outlive the threads of their calls.
limit_buckets = Table(
    "agent_runtime_limit_buckets",
    metadata,
    Column("id", DigestText, primary_key=True),
    Column("total", Payload, nullable=False),
    Column("ends_at", Double, nullable=False),  # When its newest use leaves the window.
)
limit_uses = Table(
    "agent_runtime_limit_uses",
    metadata,
    Column("bucket", DigestText, primary_key=True),
    Column("call", DigestText, primary_key=True),  # Its idempotency key.
    Column("amount", Payload, nullable=False),
    Column("ends_at", Double, nullable=False),
    Index("agent_runtime_limit_uses_by_end", "bucket", "ends_at"),
)

audit = Table(
    "agent_runtime_audit",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Id, nullable=False, unique=True),  # By which an import knows the entries that it has brought.
    Column("at", Double, nullable=False),
    Column("action", Text, nullable=False),
    Column("thread_id", AnyText),
    Column("tenant", AnyText),
    Column("content", Payload, nullable=False),
    Index("agent_runtime_audit_by_thread", "thread_id"),
    sqlite_autoincrement=True,
)

# For LangGraph's server API: see thread_details.py, submissions.py and assistants.py.
thread_details = Table(
    "agent_runtime_thread_details",
    metadata,
    Column("thread", Serial, primary_key=True, autoincrement=False),
    Column("tenant", AnyText),
    Column("metadata", Payload, nullable=False),
    Column("settings", Payload),
    Column("is_edited", Boolean, nullable=False),
    Column("is_temporary", Boolean, nullable=False),  # It was made for a run that named no thread.
    Column("keep_seconds", Double),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Index("agent_runtime_thread_details_by_keep", "keep_seconds"),
)
submissions = Table(
    "agent_runtime_submissions",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread", BigInteger, nullable=False),
    Column("id", AnyText, nullable=False),
    Column("settings", Payload, nullable=False),
    Column("turn", Integer),  # Only of one that brings no input.
    Column("after_event", Integer, nullable=False),
    Column("start", Payload),
    Column("created_at", Double, nullable=False),
    Index("agent_runtime_submissions_by_id", "thread", "id", unique=True),
)
assistants = Table(
    "agent_runtime_assistants",
    metadata,
    Column("tenant", AnyText, primary_key=True),  # Empty for none.
    Column("id", AnyText, primary_key=True),
    Column("content", Payload, nullable=False),
)

# What runs are streaming: see chunks.py.
chunks = Table(
    "agent_runtime_chunks",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("thread_id", AnyText, nullable=False),
    Column("submission", AnyText),
    Column("batch", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("data", Payload, nullable=False),
    Index("agent_runtime_chunks_by_thread", "thread_id", "seq"),
    sqlite_autoincrement=True,
)

# Those whose rows belong to a thread's run, and all whose rows belong to a thread.
of_runs = (runs, labels, turns, enqueued, events, recordings, calls, gates, signals, notices, submissions)
of_threads = (*of_runs, thread_details, pieces, checkpoints, writes)
