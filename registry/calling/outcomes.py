"""What an error proves about a call that may write. An error alone is not proof that nothing happened.

The errors of HTTP clients, database drivers and the standard library are known by their names, so that none of those
packages has to be installed or imported.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from agent_runtime.registry.calling import error_traces
from agent_runtime.registry.calling.error_traces import Reply, Trace
from agent_runtime.registry.compat.http_clients import READING_METHODS
from agent_runtime.registry.context import Write
from agent_runtime.registry.errors import OutcomeUnknown, ReplyOverdue

_NEVER_SENT = {
    "builtins": {"ConnectionRefusedError"},
    "socket": {"gaierror"},
    "ssl": {"SSLCertVerificationError"},
    "http": {"InvalidURL", "NotConnected", "CannotSendRequest"},
    "httpx": {"ConnectError", "ConnectTimeout", "PoolTimeout", "ProxyError", "UnsupportedProtocol"},
    "httpcore": {"LocalProtocolError"},
    "requests": {"ConnectTimeout", "ProxyError"},
    "urllib3": {"NewConnectionError", "ConnectTimeoutError", "EmptyPoolError"},
    "aiohttp": {"ClientConnectorError", "ConnectionTimeoutError"},
    "psycopg_pool": {"PoolTimeout"},
}
_NO_USABLE_REPLY = {
    "builtins": {"TimeoutError", "ConnectionResetError", "ConnectionAbortedError", "BrokenPipeError"},
    "asyncio": {"IncompleteReadError"},
    "ssl": {"SSLError"},
    "http": {"HTTPException"},
    "smtplib": {"SMTPServerDisconnected"},
    "subprocess": {"TimeoutExpired"},
    "httpx": {"TransportError", "DecodingError"},
    "requests": {"Timeout", "ConnectionError", "ChunkedEncodingError", "ContentDecodingError", "RetryError"},
    "urllib3": {"ProtocolError", "TimeoutError", "MaxRetryError", "SSLError", "DecodeError"},
    "aiohttp": {"ClientConnectionError", "ClientPayloadError", "ContentTypeError", "HttpProcessingError"},
    "asyncpg": {"PostgresConnectionError"},
}
# After a reply that said yes, these mean that the handler could not read it. Any other error is the handler's own word.
_MISREAD = {
    "builtins": {"LookupError", "TypeError", "AttributeError", "UnicodeDecodeError"},
    "json": {"JSONDecodeError"},
    "requests": {"JSONDecodeError"},
    "xml": {"ParseError"},
    "pydantic_core": {"ValidationError"},
}
_TIME_OUTS = {
    "builtins": {"TimeoutError"},
    "subprocess": {"TimeoutExpired"},
    "httpx": {"TimeoutException"},
    "requests": {"Timeout"},
    "urllib3": {"TimeoutError"},
}
_GATEWAY_TIME_OUTS = (504, 524)
_MYSQL_CONNECTION_LOST = (2006, 2013, 2055)


class Outcome(Enum):
    FAILED = "failed"  # Nothing was sent, or the receiver refused it.
    IN_DOUBT = "in_doubt"  # It may have arrived.
    COMPLETED = "completed"  # It succeeded, and something later went wrong.


@dataclass(frozen=True, slots=True)
class Judgement:
    outcome: Outcome
    location: str | None = None  # Of a completed call: the page that the receiver pointed to.
    is_overdue: bool = False  # Of a call in doubt: the receiver may still be working on it.


def of_status(status: int, *, has_retry_after: bool) -> Outcome:
    """What the HTTP status of the reply to a write says."""
    if 200 <= status < 300 or status == 303:
        return Outcome.COMPLETED
    if status in (501, 505) or (status == 503 and has_retry_after):
        return Outcome.FAILED
    # A 302 may lead to a receipt, or to a log-in page.
    if status >= 500 or status in (302, 408):
        return Outcome.IN_DOUBT
    return Outcome.FAILED


def of_error(
    error: BaseException, writes: Sequence[Write], *, caller_is_handling: BaseException | None = None
) -> Judgement:
    """What a handler's error says, with the errors that led to it and the writes that the handler sent.

    One doubt among them is a doubt.
    """
    traces = list(error_traces.leading_to(error, caller_is_handling))
    judgements = [_judge_request(trace) for trace in traces]
    doubtful = [trace for trace, judgement in zip(traces, judgements, strict=True) if _is_doubtful(trace, judgement)]
    unanswered = [write for write in writes if _has_no_clear_answer(write)]
    if doubtful or unanswered:
        is_overdue = any(map(_is_overdue, doubtful)) or any(map(_may_be_under_way, unanswered))
        return Judgement(Outcome.IN_DOUBT, is_overdue=is_overdue)
    for judgement in judgements:
        if judgement.outcome is Outcome.COMPLETED:
            return judgement
    is_misread = bool(writes) and _is_accepted(writes[-1]) and any(trace.has(_MISREAD) for trace in traces)
    if is_misread or any(map(_has_no_page, writes)):
        return Judgement(Outcome.IN_DOUBT)
    return Judgement(Outcome.FAILED)


def hides_doubt(writes: Sequence[Write], *, follows_doubt: bool) -> bool:
    """Of a handler that returned: whether a write had no clear answer, and no later try of it succeeded.

    If an earlier attempt of the call is in doubt, a refusal of this one settles nothing.
    """
    if follows_doubt and writes and not _is_accepted(writes[-1]):
        return True
    open_targets = set()
    for write in writes:
        if _has_no_clear_answer(write) or _has_no_page(write):
            open_targets.add(write.target)
        elif _is_accepted(write):
            open_targets.discard(write.target)
    return bool(open_targets)


def doubt_after(status: int, message: str) -> OutcomeUnknown:
    """The error for a write whose reply had a status that leaves it in doubt."""
    if status in _GATEWAY_TIME_OUTS:
        return ReplyOverdue(message)
    return OutcomeUnknown(message)


def accepted_without_page(location: str | None, problem: str) -> dict[str, object]:
    """The result of a write that was answered with 303 See Other, when that page could not be had."""
    note = f"The request succeeded, so do not repeat it. Only the page with its details could not be read: {problem}"
    return {"status": 303, "location": location, "note": note}


def _is_accepted(write: Write) -> bool:
    return write.status is not None and (200 <= write.status < 300 or write.status in (302, 303))


def _has_no_page(write: Write) -> bool:
    """Whether it was redirected to a page that failed."""
    page = write.page
    return page is not None and (page.status is None or page.status >= 400 or page.is_cut)


def _has_no_clear_answer(write: Write) -> bool:
    if write.is_cut and _is_accepted(write):
        return True
    if write.status is not None:  # What a 302 means depends on its page, whose failure is judged as an error.
        return (
            write.status != 302 and of_status(write.status, has_retry_after=write.has_retry_after) is Outcome.IN_DOUBT
        )
    return write.error is None or not _was_never_sent(Trace.of(write.error))


def _may_be_under_way(write: Write) -> bool:
    if write.status is not None:
        return write.is_cut or write.status in _GATEWAY_TIME_OUTS
    was_cancelled = not isinstance(write.error, Exception)
    return write.error is None or was_cancelled or Trace.of(write.error).has(_TIME_OUTS)


def _was_never_sent(trace: Trace) -> bool:
    return trace.has(_NEVER_SENT) or trace.was_connecting()


def _is_doubtful(trace: Trace, judgement: Judgement) -> bool:
    if judgement.outcome is Outcome.IN_DOUBT:
        return True
    return any(_leaves_doubt(reply, trace) for reply in trace.replies_held_by_handler())


def _is_overdue(trace: Trace) -> bool:
    if trace.has(_TIME_OUTS) or any(isinstance(error, ReplyOverdue) for error in trace.errors):
        return True
    return any(reply.status in _GATEWAY_TIME_OUTS for reply in [*trace.replies(), *trace.replies_held_by_handler()])


def _judge_request(trace: Trace) -> Judgement:
    if any(isinstance(error, OutcomeUnknown) for error in trace.errors):
        return Judgement(Outcome.IN_DOUBT)
    replies = trace.replies()
    for reply in replies:
        if reply.method not in READING_METHODS and reply.status == 303:
            return Judgement(Outcome.COMPLETED, reply.location)
    if any(_leaves_doubt(reply, trace) for reply in replies):
        return Judgement(Outcome.IN_DOUBT)
    if trace.method() in READING_METHODS or _was_never_sent(trace):
        return Judgement(Outcome.FAILED)
    if trace.has(_NO_USABLE_REPLY) or any(map(_lost_its_database, trace.errors)):
        return Judgement(Outcome.IN_DOUBT)
    return Judgement(Outcome.FAILED)


def _leaves_doubt(reply: Reply, trace: Trace) -> bool:
    if reply.method in READING_METHODS:
        return False
    outcome = of_status(reply.status, has_retry_after=reply.has_retry_after)
    return outcome is Outcome.IN_DOUBT or (outcome is Outcome.COMPLETED and trace.has(_MISREAD))


def _lost_its_database(error: BaseException) -> bool:
    """A commit may have gone through before the connection broke."""
    names = error_traces.names_of(error)
    if {("psycopg", "OperationalError"), ("psycopg2", "OperationalError")} & names:
        state = getattr(error, "sqlstate", None) or getattr(error, "pgcode", None)
        return state is None or state.startswith(("08", "57P"))
    if {("pymysql", "OperationalError"), ("MySQLdb", "OperationalError"), ("mysql", "Error")} & names:
        return bool(error.args) and error.args[0] in _MYSQL_CONNECTION_LOST
    return False
