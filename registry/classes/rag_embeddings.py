"""The `embeddings` setting: a LangChain `Embeddings`, a name in `resources`, or `fastembed:MODEL`."""

from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from typing import Any

from langchain_core.embeddings import Embeddings

from agent_runtime.registry.classes.base import needs_extra
from agent_runtime.registry.errors import DefinitionError


def embeddings_for(setting: Any, resources: Mapping[str, Any]) -> Embeddings | None:
    found = setting
    if isinstance(setting, str):
        found = resources.get(setting, setting)
    if found is None:
        return None
    is_fastembed = isinstance(found, str) and found.startswith("fastembed:")
    if not is_fastembed and not isinstance(found, Embeddings):
        raise DefinitionError(
            f"the embedding model {setting!r:.80} is not known. Use a LangChain Embeddings or 'fastembed:MODEL', "
            "here or under that name in the registry's resources.",
            key="embeddings",
        )
    package = "fastembed" if is_fastembed else "numpy"
    if not find_spec(package):
        raise DefinitionError(needs_extra("Search with embeddings", "rag"), key="embeddings")
    if isinstance(found, Embeddings):
        return found
    return FastEmbed(found.removeprefix("fastembed:"))


class FastEmbed(Embeddings):
    """Runs on this machine. The model is downloaded when it is first used."""

    def __init__(self, model: str) -> None:
        self.model = model

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in _loaded(self.model).passage_embed(texts)]

    def embed_query(self, text: str) -> list[float]:
        return list(next(iter(_loaded(self.model).query_embed(text))).tolist())


@cache
def _loaded(name: str) -> Any:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if name.lower() not in (known["model"].lower() for known in TextEmbedding.list_supported_models()):
        # Any sentence-transformers model in ONNX form. The width is only a label: the model's own output decides.
        TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), dim=0)
    return TextEmbedding(name)
