"""Long-term memory for a run of an evaluation. It reads the real store, and what it writes stays in this process."""

from collections.abc import Iterable
from typing import Any

from langgraph.store.base import BaseStore, GetOp, Op, PutOp, Result, SearchOp
from langgraph.store.memory import InMemoryStore


class ScratchStore(BaseStore):
    def __init__(self, real: BaseStore) -> None:
        self._real = real
        self._own = InMemoryStore()
        self._replaced: set[tuple[tuple[str, ...], str]] = set()  # Written or deleted here.
        self.supports_ttl = real.supports_ttl

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        return self._results(ops, self._real.batch(self._reads_among(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        return self._results(ops, await self._real.abatch(self._reads_among(ops)))

    def _reads_among(self, ops: list[Op]) -> list[Op]:
        return [self._as_read(op) for op in ops if not isinstance(op, PutOp)]

    def _as_read(self, op: Op) -> Op:
        """A page is cut only once our own items are among the real ones. A read must not prolong an item's life."""
        if isinstance(op, GetOp):
            return op._replace(refresh_ttl=False)
        if isinstance(op, PutOp):
            return op
        op = op._replace(offset=0, limit=op.offset + op.limit + len(self._replaced))
        if isinstance(op, SearchOp):
            return op._replace(refresh_ttl=False)
        return op

    def _results(self, ops: list[Op], real: list[Result]) -> list[Result]:
        of_reads = iter(real)
        results: list[Result] = []
        for op in ops:
            (own,) = self._own.batch([self._as_read(op)])
            if isinstance(op, PutOp):
                self._replaced.add((op.namespace, op.key))
                results.append(None)
            else:
                results.append(self._merged(op, own, next(of_reads)))
        return results

    def _merged(self, op: Op, own: Any, real: Any) -> Any:
        assert not isinstance(op, PutOp)
        if isinstance(op, GetOp):
            return own if (op.namespace, op.key) in self._replaced else real
        if isinstance(op, SearchOp):
            found = [*own, *(item for item in real if (item.namespace, item.key) not in self._replaced)]
        else:
            found = sorted({*own, *real})
        return found[op.offset : op.offset + op.limit]
