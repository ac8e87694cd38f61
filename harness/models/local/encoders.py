"""Local transformer encoders that read their whole input, in batches of similar length."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.devices import best_device
from sumgate.harness.models.hub import loading, version_of
from sumgate.harness.records.scores import ENGLISH_ONLY
from sumgate.harness.text.chunks import chunk_texts
from sumgate.harness.text.languages import language_of

_BATCH_TOKENS = 1024
_ENGLISH_MODELS = (
    "deberta-v3", "nli-roberta", "nli-distilroberta", "nli-minilm", "bart-large", "roberta-large",
    "roberta-base", "all-minilm", "all-mpnet", "bert-base-ner", "bert-large-ner", "bleurt-base",
    "bleurt-large", "bleurt-tiny", "ms-marco", "en_core_web", "nomic-embed-text-v1", "e5-small-v2",
    "bert-base-uncased", "bert-base-cased", "distilbert-base-uncased", "distilroberta",
    "minicheck", "factcg", "nli-deberta", "deberta-large", "deberta-base", "flan-t5", "modernbert",
)  # fmt: skip


def reads_only_english(model: str) -> bool:
    return model.rpartition("/")[2].lower().startswith(_ENGLISH_MODELS)


def cannot_read(model: str, instead: str, *texts: str) -> str | None:
    """Why the score does not apply, if the model knows only English and a text is not English."""
    if reads_only_english(model) and "other" in map(language_of, texts):
        return (
            f"{model} {ENGLISH_ONLY}, and the text is in another language. "
            f"Use a multilingual model, such as {instead}."
        )
    return None


def position_limit(tokenizer: Any, config: Any) -> int:
    """The model's own limit counts, since many tokenizers declare none."""
    positions = getattr(config, "max_position_embeddings", None) or 0
    if "roberta" in config.model_type or config.model_type in ("mpnet", "longformer", "camembert"):
        positions -= 2  # these number their positions from 2
    return int(min(tokenizer.model_max_length, positions if positions > 0 else 512))


def _load(
    name: str, head: str, device: str | None, exact: bool, options: dict[str, Any]
) -> tuple[Any, Any]:
    with loading(name) as version:
        import transformers

        from sumgate.harness.models.local.speedups import speed_up

        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, split_special_tokens=True, **version
        )
        model = getattr(transformers, head).from_pretrained(
            name, dtype="float32", **version, **options
        )
        speed_up(model.to(best_device(device)).eval(), exact=exact)
    return tokenizer, model


class Encoder:
    """Use it on the runtime's own thread only."""

    def __init__(
        self, name: str, head: str, runtime: Runtime, *, exact: bool = True, **options: Any
    ) -> None:
        key = (Encoder, version_of(name), head, exact, *options.items())
        self.tokenizer, self.model = runtime.pool.get(
            key, lambda: _load(name, head, runtime.pool.device, exact, options)
        )
        self.limit = position_limit(self.tokenizer, self.model.config)
        self._runtime = runtime

    @classmethod
    def shared(cls, name: str, head: str, runtime: Runtime, **options: Any) -> "Encoder":
        key = (cls, name, head, *options.items())
        return runtime.shared(key, lambda: cls(name, head, runtime, **options))

    def count(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def windows(self, text: str, size: int | None = None) -> list[str]:
        room = self.limit - self.tokenizer.num_special_tokens_to_add()
        return chunk_texts(text, size or room, self.count)

    def pair_room(self) -> int:
        return int(self.limit - self.tokenizer.num_special_tokens_to_add(pair=True))

    def run(
        self, texts: Sequence[str], pairs: Sequence[str] | None = None
    ) -> Iterator[tuple[int, Any, Any]]:
        """For each input, in any order: its index, its encoding, and the model's first output."""
        if texts:
            encoded = self.tokenizer(list(texts), list(pairs) if pairs else None)
            for at, output in self.run_encoded(encoded):
                yield at, encoded[at], output

    def run_encoded(self, encoded: Mapping[str, Any]) -> Iterator[tuple[int, Any]]:
        import torch

        lengths = list(map(len, encoded["input_ids"]))
        order = sorted(range(len(lengths)), key=lambda at: -lengths[at])
        while order:
            self._runtime.stop_if_closing()
            size = max(1, _BATCH_TOKENS // lengths[order[0]])
            batch, order = order[:size], order[size:]
            inputs = self.tokenizer.pad(
                {key: [values[at] for at in batch] for key, values in encoded.items()},
                padding_side="right",
                return_tensors="pt",
            )
            with torch.inference_mode():
                outputs = self.model(**inputs.to(self.model.device))[0].cpu()
            yield from zip(batch, outputs, strict=True)
