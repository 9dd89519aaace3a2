"""How much a turn may spend on models before a person is asked."""

from dataclasses import dataclass, field
from typing import Any

from agent_runtime import prices
from agent_runtime.checkpointers.runs.token_counts import PER_DOLLAR
from agent_runtime.options import at_least
from agent_runtime.prices import Prices
from agent_runtime.registry.definition.controls import decimal_of
from agent_runtime.registry.errors import DefinitionError


@dataclass(frozen=True, slots=True)
class Budget:
    cost: int | None = None  # In billionths of a US dollar.
    tokens: int | None = None
    prices: Prices = field(default_factory=Prices)

    @property
    def is_set(self) -> bool:
        return self.cost is not None or self.tokens is not None


def read(max_cost: Any, max_tokens: Any, given_prices: Any) -> Budget:
    cost = None
    if max_cost is not None:
        dollars = decimal_of(max_cost)
        if dollars is None or dollars <= 0:
            raise DefinitionError(f"max_cost must be US dollars, above 0, not {max_cost!r:.40}.", key="max_cost")
        cost = max(round(dollars * PER_DOLLAR), 1)
    tokens = None if max_tokens is None else at_least("max_tokens", max_tokens, 1)
    return Budget(cost, tokens, prices.read(given_prices))
