"""What a model call costs: by the user's prices, or else by those that genai-prices ships. Nothing is fetched."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any

from agent_runtime.checkpointers.runs.token_counts import PER_DOLLAR, TokenCounts
from agent_runtime.registry.definition.controls import decimal_of
from agent_runtime.registry.errors import DefinitionError

_KEYS = ("input", "output", "cached", "cache_write")
_FORM = 'prices maps a model\'s name to US dollars for a million tokens, as in {"NAME": {"input": 0.25, "output": 2}}.'
# LangChain's names for providers, where those of genai-prices differ.
_PROVIDERS = {"amazon_bedrock": "aws", "google_genai": "google", "google_vertexai": "google", "mistralai": "mistral"}


@dataclass(frozen=True, slots=True)
class Prices:
    own: Mapping[str, Mapping[str, Decimal]] = field(default_factory=dict)

    def cost_of(self, model: str, provider: str | None, counts: TokenCounts) -> int | None:
        """In billionths of a dollar. None if the model has no known price."""
        price = self.own.get(model)
        if price is None:
            dollars = _listed_cost(model, _PROVIDERS.get(provider or "", provider), counts)
        else:
            dollars = _own_cost(price, counts)
        return None if dollars is None else round(dollars * PER_DOLLAR)

    def knows(self, model: str, provider: str | None = None) -> bool:
        return self.cost_of(model, provider, TokenCounts()) is not None


def read(given: Any) -> Prices:
    if given is None:
        return Prices()
    if not isinstance(given, Mapping):
        raise DefinitionError(_FORM, key="prices")
    return Prices({str(model): _price(price) for model, price in given.items()})


def name_of(model: object) -> str:
    """A model that has no name goes by its class's."""
    names = (getattr(model, attribute, None) for attribute in ("model_name", "model", "model_id", "deployment_name"))
    return next((name for name in names if name and isinstance(name, str)), type(model).__name__)


def no_price_for(model: str) -> str:
    return (
        f"max_cost cannot be kept, since the price of the model {model!r} is not known. Give it in US dollars for a "
        f'million tokens, as in prices={{"{model}": {{"input": 0.25, "output": 2}}}}, or use max_tokens.'
    )


def _price(given: Any) -> dict[str, Decimal]:
    if not isinstance(given, Mapping) or not {"input", "output"} <= given.keys() <= set(_KEYS):
        raise DefinitionError(f"{_FORM} It may also have cached and cache_write.", key="prices")
    price = {}
    for key in _KEYS:
        number = decimal_of(given.get(key, given["input"]))
        if number is None or not 0 <= number <= 10**6:
            raise DefinitionError(f"{_FORM} {given.get(key)!r:.40} is no such price.", key="prices")
        price[key] = number
    return price


def _own_cost(price: Mapping[str, Decimal], counts: TokenCounts) -> Decimal:
    uncached = max(counts.input_tokens - counts.cached_tokens - counts.cache_write_tokens, 0)
    tokens = (uncached, counts.output_tokens, counts.cached_tokens, counts.cache_write_tokens)
    return sum((price[key] * count for key, count in zip(_KEYS, tokens, strict=True)), Decimal()) / 10**6


def _listed_cost(model: str, provider: str | None, counts: TokenCounts) -> Decimal | None:
    if not model or (model[0].isupper() and model.isidentifier()):  # The name of a class. Its list takes long to load.
        return None
    import genai_prices

    listed_under = _listed_under(model, provider)
    if listed_under is None:
        return None
    usage = genai_prices.Usage(
        input_tokens=max(counts.input_tokens, counts.cached_tokens + counts.cache_write_tokens),
        cache_read_tokens=counts.cached_tokens,
        cache_write_tokens=counts.cache_write_tokens,
        output_tokens=counts.output_tokens,
    )
    with suppress(ValueError):
        return genai_prices.calc_price(usage, _bare(model), provider_id=listed_under).total_price
    return None


@lru_cache(maxsize=256)
def _listed_under(model: str, provider: str | None) -> str | None:
    """A client may speak to another provider than its own, as ChatOpenAI often does."""
    import genai_prices

    for provider_id in (provider, None, "aws", "openrouter"):
        with suppress(LookupError):
            found = genai_prices.calc_price(genai_prices.Usage(), _bare(model), provider_id=provider_id)
            return found.provider.id
    return None


def _bare(model: str) -> str:
    return model.removeprefix("models/")
