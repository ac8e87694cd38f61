"""BERT and RoBERTa, up to a vector or a label's logits for each token."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from sumgate.harness.models.local.direct import Inputs
from sumgate.harness.models.local.direct.checkpoint import Checkpoint
from sumgate.harness.models.local.direct.layers import Layer, Parts, by_head


class Bert:
    @staticmethod
    def suits(checkpoint: Checkpoint) -> bool:
        is_absolute = checkpoint.config.get("position_embedding_type", "absolute") == "absolute"
        return is_absolute and checkpoint.is_plain("bert", "roberta", "xlm-roberta")

    def __init__(
        self, checkpoint: Checkpoint, device: str, depth: int | None = None, *, tags: bool = False
    ) -> None:
        config = checkpoint.config
        parts = Parts(checkpoint.weights(device), config)
        self._heads = config["num_attention_heads"]
        self._first_place = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._words, self._places, self._segments = (
            parts.table(f"embeddings.{name}_embeddings")
            for name in ("word", "position", "token_type")
        )
        self._norm = parts.norm("embeddings.LayerNorm")
        self._layers = [Layer(parts, n) for n in range(depth or config["num_hidden_layers"])]
        self._tag = parts.linear("classifier") if tags else None

    def __call__(self, inputs: Inputs) -> Sequence[Tensor]:
        """It reads single texts, not pairs."""
        lengths = list(map(len, inputs["input_ids"]))
        places = [range(self._first_place, self._first_place + length) for length in lengths]
        states = self._words(inputs["input_ids"]) + self._segments([[0]])
        states = self._norm(states + self._places(places))
        for layer in self._layers:
            projected = (
                by_head(project(states), self._heads)[None].split(lengths, 2)
                for project in (layer.query, layer.key, layer.value)
            )
            texts = zip(*projected, strict=True)
            states = layer.finish(states, [scaled_dot_product_attention(*t)[0] for t in texts])
        states = self._tag(states) if self._tag else states
        vectors: Sequence[Tensor] = states.cpu().split(lengths)
        return vectors
