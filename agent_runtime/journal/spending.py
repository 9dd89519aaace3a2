"""Counting model calls against the budget of their run, and of each run that it is part of."""

from collections.abc import Iterator
from itertools import count
from operator import add
from typing import Any

from langgraph.errors import GraphDrained

from agent_runtime import prices
from agent_runtime.checkpointers.runs import pending_records
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.token_counts import PER_DOLLAR, TokenCounts
from agent_runtime.context.budget import Budget
from agent_runtime.errors import Failure
from agent_runtime.journal.call_book import CallBook
from agent_runtime.prices import Prices

REFUSED = "A person refused more."
_STARTS_AGAIN = "The step that asks will start again, so what it has spent so far is allowed again too."


class Spending:
    """That of one run. Each approval allows as much again, counted from what had been spent when it was asked for."""

    def __init__(self, lease: Lease, budget: Budget, parent: "Spending | None") -> None:
        self._lease = lease
        self._budget = budget
        self._all: tuple[Spending, ...] = (self, *(parent._all if parent else ()))
        self._prices = Prices({model: price for one in self._all for model, price in one._budget.prices.own.items()})
        self._counted_from = TokenCounts()
        self._of_tasks: dict[str | None, TokenCounts] = {}  # What each would spend anew if it started again.
        self._asked = 0  # How many of this turn's requests for more are known to be over.
        self.has_budget = any(one._budget.is_set for one in self._all)

    def check_price(self, model: str, provider: str | None) -> None:
        if any(one._budget.cost is not None for one in self._all) and not self._prices.knows(model, provider):
            raise Failure(prices.no_price_for(model))

    def add(self, model: str, provider: str | None, counts: TokenCounts, task: str | None) -> None:
        """Under a budget it is committed at once, so that no crash can make a model call free."""
        cost = self._prices.cost_of(model, provider, counts)
        if cost is not None and counts.tokens:  # With none, its server has not said what it used.
            counts = counts._replace(cost=cost, priced_calls=1)
        if task is not None:
            self._of_tasks[task] = _sum(self._of_tasks.get(task, TokenCounts()), counts)
        for one in self._all:
            one._lease.add_usage(counts)
            if one._budget.is_set:
                one._lease.save_usage()

    def may_be_used_up(self) -> bool:
        """It reads nothing."""
        return any(one._why_used_up() for one in self._all)

    def check(self, book: CallBook, task: str | None = None) -> None:
        """Before a model call. Raises LangGraph's signal until a person has allowed more."""
        for one in self._all:
            for pending in one._requests_for_more(book.lease, self._of_tasks.get(task, TokenCounts())):
                if pending.decision is None:
                    book.wait_for(book.scopes.here(), [pending])
                if pending.decision.action != "approve":
                    book.hold(book.scopes.here(), GraphDrained(f"{pending.request['reason']} {REFUSED}"))
        self._of_tasks.clear()  # More has been allowed, and that has taken them in.

    def _requests_for_more(self, asking: Lease, repeated: TokenCounts) -> Iterator[PendingRecord]:
        """`asking` is the run that is about to call its model. It may be a nested one, which has its own copy."""
        for number in count(self._asked):
            why = self._why_used_up()
            if why is None:
                return
            pending_id = digest(self._lease.thread_id, "budget", self._lease.turn, number).hex()[:16]
            copies = [pending_records.find(lease.database, lease.key, pending_id) for lease in (self._lease, asking)]
            decided = next((copy for copy in copies if copy and copy.decision), None)
            if decided is None:
                reason = f"{why} {_STARTS_AGAIN}" if repeated.model_calls else why
                request: dict[str, Any] = {"reason": reason, "spent": _sum(self._lease.usage, repeated)._asdict()}
                yield PendingRecord(pending_id, PendingKind.LIMIT, request)
            elif decided.decision and decided.decision.action == "approve":
                self._counted_from = TokenCounts(**decided.request["spent"])
            elif decided.open:  # A refusal that has stopped the run is closed, so that a resume asks again.
                yield decided
            self._asked = number + 1

    def _why_used_up(self) -> str | None:
        budget, spent, start = self._budget, self._lease.usage, self._counted_from
        if budget.cost is not None and spent.cost - start.cost >= budget.cost:
            used, allowed = f"cost ${spent.cost / PER_DOLLAR:.4f}", f"${budget.cost / PER_DOLLAR:g}"
        elif budget.tokens is not None and spent.tokens - start.tokens >= budget.tokens:
            used, allowed = f"used {spent.tokens:,} tokens", f"{budget.tokens:,}"
        else:
            return None
        renewed = ", which has been renewed before" if start.model_calls else ""
        return f"This turn has {used}, and its budget is {allowed}{renewed}."


def _sum(one: TokenCounts, other: TokenCounts) -> TokenCounts:
    return TokenCounts(*map(add, one, other))
