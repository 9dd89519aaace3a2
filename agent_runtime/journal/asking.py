"""Asking people about a call, under its tool's terms, and counting it against its tool's limits."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from agent_runtime.checkpointers.runs import actors, approvals
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.limits import Use
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingRecord
from agent_runtime.context import run_context
from agent_runtime.journal.call_book import CallBook
from agent_runtime.registry.definition.controls import Limit, Terms, decimal_of, value_at
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.definition.roles import highest


def under_terms(book: CallBook, pending: PendingRecord, terms: Terms | None) -> PendingRecord:
    """What is pending, as it now stands, with its decision if it has one."""
    if terms is None:
        return PendingRecord(pending.id, pending.kind, pending.request, book.decision(pending.id))
    role = highest(pending.request["role"], terms.role)
    request = pending.request | {
        "role": role,
        "escalated_role": highest(role, terms.escalates_to),
        "terms": {"count": terms.count, "names_a_role": terms.role is not None, "askers": _askers()},
    }
    pending = PendingRecord(pending.id, pending.kind, request)
    return approvals.reach(book.lease, pending, expires=terms.expires, escalates=terms.escalates_after)


def refusal_in(decision: DecisionRecord, limit: str | None = None) -> str | None:
    """What the caller is told. None if the call may run."""
    if decision.action == approvals.EXPIRE:
        why = "Nobody approved this call in time, so its request has expired, and it was not run."
    elif decision.action == "reject":
        why = "A person rejected this call, so it was not run."
    else:
        return None
    if limit:
        why += f" {limit}"
    if decision.value:
        why += f" Their note: {decision.value}"
    return why


class Charges:
    """What one call would add to each limit of its tool. `args` is None if they could not be worked out."""

    def __init__(self, tool: Definition, args: Mapping[str, Any] | None, tenant: str | None) -> None:
        self._by_bucket: dict[str, tuple[Limit, Decimal | None]] = {}
        for limit in tool.limits:
            group = None if limit.by is None else _as_group(value_at(args or {}, limit.by))
            bucket = digest(tenant, tool.name, limit.sum, limit.by, limit.per, group).hex()
            self._by_bucket[bucket] = limit, None if args is None else limit.amount_of(args)

    @property
    def buckets(self) -> tuple[str, ...]:
        return tuple(self._by_bucket)

    def why_uncountable(self) -> str | None:
        for limit, amount in self._by_bucket.values():
            if amount is None:
                return f"It has no number that could be counted against the limit of {limit}."
        return None

    def uses(self, *, may_go_past: bool) -> list[Use]:
        return [
            Use(bucket, amount or Decimal(), None if may_go_past else limit.max, limit.per)
            for bucket, (limit, amount) in self._by_bucket.items()
        ]

    def why_over(self, used: Mapping[str, Decimal]) -> str:
        reasons = []
        for bucket, total in used.items():
            limit, amount = self._by_bucket[bucket]
            reasons.append(f"It would add {amount:f} to {total:f}, which is past the limit of {limit}.")
        return " ".join(reasons)


def _as_group(value: Any) -> Any:
    """The customer 7 is one customer, whether a model writes 7, 7.0 or "7"."""
    number = decimal_of(value)
    if number is not None and not isinstance(value, str):
        return str(int(number)) if number == int(number) else str(number)
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value).strip().casefold()
    return value


def _askers() -> list[dict[str, Any]]:
    """Those of this run, and of each run that it is part of."""
    leases = [context.journal.lease for context in run_context.get().with_parents()]
    return [actor.as_data() for lease in leases for actor in actors.askers(lease.database, lease.key, lease.turn)]
