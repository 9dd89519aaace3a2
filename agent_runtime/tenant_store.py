"""A tenant's part of the long-term memory. Its runs see only that, under the namespaces that they give."""

import copy
from collections.abc import Iterable
from typing import Any

from langgraph.store.base import BaseStore, Item, ListNamespacesOp, MatchCondition, Op, Result, SearchOp

PREFIX = "tenant-"


class TenantStore(BaseStore):
    def __init__(self, store: BaseStore, tenant: str) -> None:
        self._store = store
        # In hex, and closed by a label of its own: a store may match a prefix as a pattern, or without regard to case.
        self._root = (PREFIX + tenant.encode(errors="surrogatepass").hex(), "own")
        self.supports_ttl = store.supports_ttl
        self.ttl_config = store.ttl_config

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return list(map(self._outside, self._store.batch(list(map(self._inside, ops)))))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return list(map(self._outside, await self._store.abatch(list(map(self._inside, ops)))))

    def _inside(self, op: Op) -> Op:
        if isinstance(op, SearchOp):
            return op._replace(namespace_prefix=(*self._root, *op.namespace_prefix))
        if not isinstance(op, ListNamespacesOp):
            return op._replace(namespace=(*self._root, *op.namespace))
        conditions = [MatchCondition("prefix", self._root)]
        for condition in op.match_conditions or ():
            if condition.match_type == "prefix":
                condition = condition._replace(path=(*self._root, *condition.path))
            conditions.append(condition)
        depth = None if op.max_depth is None else op.max_depth + len(self._root)
        return op._replace(match_conditions=tuple(conditions), max_depth=depth)

    def _outside(self, result: Any) -> Any:
        if isinstance(result, list):
            return list(map(self._outside, result))
        if isinstance(result, tuple):  # A namespace.
            return result[len(self._root) :]
        if isinstance(result, Item):
            result = copy.copy(result)
            result.namespace = self._outside(result.namespace)
        return result
