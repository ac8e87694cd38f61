"""DeBERTa-v3 as a classifier.

Positions are projected once and looked up by distance, and the last layer is worked out only for
the first token, which is all that is read.
"""

import math
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import gelu

from sumgate.harness.models.local.direct import Inputs
from sumgate.harness.models.local.direct.checkpoint import Checkpoint
from sumgate.harness.models.local.direct.layers import Layer, Parts, by_head

# A few heads at a time keep their scores in the processor's cache.
_SCORES_AT_ONCE = 650_000
_VERSION_3 = {
    "architectures": ["DebertaV2ForSequenceClassification"],
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "type_vocab_size": 0,
    "norm_rel_ebd": "layer_norm",
    "pooler_hidden_act": "gelu",
    "max_relative_positions": -1,
    "position_buckets": 256,
}


class DebertaClassifier:
    @staticmethod
    def suits(checkpoint: Checkpoint) -> bool:
        config = checkpoint.config
        return (
            all(config.get(name) == value for name, value in _VERSION_3.items())
            and config.get("pos_att_type") in (["p2c", "c2p"], ["c2p", "p2c"], "p2c|c2p")
            and not (config.get("conv_kernel_size") or "embedding_size" in config)
            and checkpoint.is_plain("deberta-v2")
        )

    def __init__(self, checkpoint: Checkpoint, device: str, *, exact: bool) -> None:
        config = checkpoint.config
        parts = Parts(checkpoint.weights(device), config)
        self._heads = config["num_attention_heads"]
        self._words = parts.table("embeddings.word_embeddings")
        self._norm = parts.norm("embeddings.LayerNorm")
        self._layers = [
            Layer(parts, number, "_proj", exact=exact)
            for number in range(config["num_hidden_layers"])
        ]
        self._pool, self._classify = parts.linear("pooler.dense"), parts.linear("classifier")
        table = parts.norm("encoder.LayerNorm")(
            parts.weights["encoder.rel_embeddings.weight"].float()
        )
        self._rows = partial(_buckets, len(table), config["max_position_embeddings"])
        self._positions = [
            [by_head(project(table), self._heads) for project in (layer.query, layer.key)]
            for layer in self._layers
        ]

    def __call__(self, inputs: Inputs) -> Sequence[Tensor]:
        lengths = list(map(len, inputs["input_ids"]))
        states = self._norm(self._words(inputs["input_ids"]))
        rows = self._rows(max(lengths)).to(states.device)
        firsts = torch.tensor([0, *lengths[:-1]], device=states.device).cumsum(0)
        for layer, positions in zip(self._layers, self._positions, strict=True):
            is_last = layer is self._layers[-1]
            keys, values = (by_head(p(states), self._heads) for p in (layer.key, layer.value))
            states = states[firsts] if is_last else states
            queries = by_head(layer.query(states), self._heads).split(1 if is_last else lengths, 1)
            distances = positions[0][:, rows], positions[1][:, rows.flip(0)]
            texts = zip(queries, keys.split(lengths, 1), values.split(lengths, 1), strict=True)
            contexts = [
                _attend(query, key, value, *(_within(each, key.shape[1]) for each in distances))
                for query, key, value in texts
            ]
            states = layer.finish(states, contexts)
        return self._classify(gelu(self._pool(states))).cpu().unbind()


def _buckets(rows: int, positions: int, length: int) -> Tensor:
    """The table's row for each distance from a key to a query, from the most negative up.

    Near distances have a row each. Far ones share rows, which widen on a logarithmic scale.
    """
    near, distances = rows // 4, torch.arange(1, length)
    share = torch.log(distances / near) / torch.tensor((positions - 1) / near).log()
    ahead = torch.where(distances <= near, distances, (share * (near - 1)).ceil().long() + near)
    return (rows // 2 + torch.cat([-ahead.flip(0), ahead.new_zeros(1), ahead])).clamp(0, rows - 1)


def _within(by_distance: Tensor, length: int) -> Tensor:
    """The distances that a text of this length has."""
    zero = by_distance.shape[1] // 2
    return by_distance[:, zero - length + 1 : zero + length]


def _by_place(content: Tensor, positions: Tensor) -> Tensor:
    """Each token against each distance, seen with its rows shifted so that columns are places."""
    products = content @ positions.mT
    heads, count, width = products.shape
    size = (heads, count, (width + 1) // 2)
    return products.as_strided(size, (count * width, width - 1, 1), width // 2)


def _attend(*inputs: Tensor) -> Tensor:
    """One text's attention: content to content, content to position and position to content."""
    heads = max(1, _SCORES_AT_ONCE // inputs[1].shape[1] ** 2)
    contexts = []
    for query, key, value, rising, falling in zip(*(x.split(heads) for x in inputs), strict=True):
        scores = (query @ key.mT).float()
        scores += _by_place(query, falling)
        scores += _by_place(key, rising).mT[:, : query.shape[1]]
        weights = scores.div_(math.sqrt(3 * query.shape[-1])).softmax(-1)
        contexts.append(weights.to(value.dtype) @ value)
    return torch.cat(contexts)
