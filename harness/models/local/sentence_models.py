"""Models that give one vector for a short text."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.devices import best_device
from sumgate.harness.models.hub import loading, pretrained_options, settings_of, version_of
from sumgate.harness.models.local.encoders import Encoder
from sumgate.harness.models.local.networks import position_limit


class SentenceModel(NamedTuple):
    room: int
    count: Callable[[str], int]
    encode: Callable[[list[str]], Sequence[NDArray[np.float32]]]
    """A unit vector for each text that fits the room."""


def _mean_pooled_length(name: str) -> int | None:
    """The length that it was trained on, if the model is just the mean of BERT's token vectors."""
    with loading(name, quietly=True):
        if settings_of(name, "config.json").get("model_type") != "bert":
            return None
        modules = [each["type"].rpartition(".")[2] for each in settings_of(name, "modules.json")]
        if modules[:2] != ["Transformer", "Pooling"] or modules[2:] not in ([], ["Normalize"]):
            return None
        pooling = settings_of(name, "1_Pooling/config.json")
        reading = settings_of(name, "sentence_bert_config.json")
    modes = [key for key, is_on in pooling.items() if key.startswith("pooling_mode") and is_on]
    is_plain = pooling.get("include_prompt", True) and not reading.get("do_lower_case")
    is_mean = modes == ["pooling_mode_mean_tokens"]
    return reading.get("max_seq_length") if is_plain and is_mean else None


def _mean_pooled(encoder: Encoder, prefix: str, length: int) -> SentenceModel:
    def encode(texts: list[str]) -> Sequence[NDArray[np.float32]]:
        means = {
            at: states[: len(encoding)].mean(0).numpy()
            for at, encoding, states in encoder.run([prefix + text for text in texts])
        }
        return [means[at] / np.linalg.norm(means[at]) for at in range(len(texts))]

    room = min(encoder.limit, length) - len(encoder.tokenizer.encode(prefix))
    return SentenceModel(room, encoder.count, encode)


def _load_sentence_transformer(name: str, trust_remote_code: bool, device: str | None) -> Any:
    with loading(name):
        from sentence_transformers import SentenceTransformer, SentenceTransformerModelCardData

        from sumgate.harness.models.local.speedups import speed_up

        model: Any = SentenceTransformer(
            name,
            device=best_device(device),
            trust_remote_code=trust_remote_code,
            model_kwargs={"dtype": "float32"},
            # Or it would ask the hub about the model at every load.
            model_card_data=SentenceTransformerModelCardData(local_files_only=True),
            **pretrained_options(name, also=("modules.json", "*_Pooling/config.json")),
        )
        model.tokenizer.split_special_tokens = True
        speed_up(model.transformers_model)
    return model


def _through_sentence_transformers(model: Any, prefix: str) -> SentenceModel:
    def count(text: str) -> int:
        return len(model.tokenizer.encode(text, add_special_tokens=False))

    def encode(texts: list[str]) -> Any:
        size = max(4, min(64, 8000 // (max(map(len, texts)) + 1)))
        return model.encode(
            texts,
            prompt=prefix,
            batch_size=size,
            normalize_embeddings=True,
            show_progress_bar=False,
        )

    limit = position_limit(model.transformers_model.config.to_dict(), model.max_seq_length)
    return SentenceModel(limit - len(model.tokenizer.encode(prefix)), count, encode)


def sentence_model(
    name: str, prefix: str, trust_remote_code: bool, runtime: Runtime
) -> SentenceModel:
    if not trust_remote_code and (length := _mean_pooled_length(name)):
        return _mean_pooled(Encoder.shared(name, "AutoModel", runtime), prefix, length)
    model = runtime.pool.get(
        (SentenceModel, version_of(name), trust_remote_code),
        lambda: _load_sentence_transformer(name, trust_remote_code, runtime.pool.device),
    )
    return _through_sentence_transformers(model, prefix)
