"""The `ServerRuntime` that a graph's factory is given. The SDK has only private names for its two classes."""

from dataclasses import dataclass
from typing import Any

from langgraph.store.base import BaseStore
from langgraph_sdk.runtime import _ExecutionRuntime, _ReadRuntime


@dataclass(frozen=True)
class User:
    identity: str
    permissions: list[str]
    is_authenticated: bool = True

    @property
    def display_name(self) -> str:
        return self.identity

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)


def of(access: Any, store: BaseStore) -> Any:
    user: Any = access.user and User(access.user["name"], [access.user["role"]])
    if access.purpose == "threads.create_run":
        return _ExecutionRuntime(access_context=access.purpose, user=user, store=store, context=access.context)
    return _ReadRuntime(access_context=access.purpose, user=user, store=store)
