"""DeBERTa-v3's encoder for classifying, which gives transformers' numbers with less work.

No layer sees padding, positions are projected once and looked up by distance, and the last layer
is worked out only for the first token, which is all that is read.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

# A few heads at a time keep their scores in the processor's cache.
_SCORES_AT_ONCE = 650_000


def suits(model: Any) -> bool:
    config = model.config
    return (
        type(model).__name__ == "DebertaV2ForSequenceClassification"
        and getattr(config, "share_att_key", False)
        and config.relative_attention
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


class FirstTokenEncoder(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder: Any = encoder
        self._heads = encoder.layer[0].attention.self.num_attention_heads
        with torch.inference_mode():
            table = encoder.get_rel_embedding()
            self._middle = len(table) // 2
            self._positions = [
                [self._by_head(project(table)) for project in (own.query_proj, own.key_proj)]
                for own in (layer.attention.self for layer in encoder.layer)
            ]

    def _by_head(self, vectors: Tensor) -> Tensor:
        """From (..., width) to (heads, ..., width of a head)."""
        return torch.unflatten(vectors, -1, (self._heads, -1)).movedim(-2, 0).contiguous()

    def forward(self, padded: Tensor, mask: Tensor, **_: Any) -> BaseModelOutput:
        lengths = mask.sum(1).tolist()
        states = padded[mask.bool()]
        longest = padded.shape[1]
        distances = self.encoder.get_rel_pos(padded)[0] + self._middle
        # The table's row for each distance from a key to a query, from the most negative up.
        rows = torch.cat([distances[0].flip(0), distances[1:, 0]]).clamp(0, 2 * self._middle - 1)
        firsts = torch.tensor([0, *lengths[:-1]], device=states.device).cumsum(0)
        for layer, positions in zip(self.encoder.layer, self._positions, strict=True):
            own, is_last = layer.attention.self, layer is self.encoder.layer[-1]
            keys, values = (self._by_head(p(states)) for p in (own.key_proj, own.value_proj))
            states = states[firsts] if is_last else states
            queries = self._by_head(own.query_proj(states)).split(1 if is_last else lengths, 1)
            rising, falling = positions[0][:, rows], positions[1][:, rows.flip(0)]
            contexts = []
            for query, key, value in zip(
                queries, keys.split(lengths, 1), values.split(lengths, 1), strict=True
            ):
                reach = slice(longest - key.shape[1], longest + key.shape[1] - 1)
                contexts.append(_attend(query, key, value, rising[:, reach], falling[:, reach]))
            states = layer.attention.output(torch.cat(contexts, 1).movedim(0, 1).flatten(1), states)
            states = layer.output(layer.intermediate(states), states)
        first: Any = states[:, None]
        return BaseModelOutput(last_hidden_state=first, hidden_states=(first,))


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
