"""DeBERTa-v3's encoder for classifying, which gives transformers' numbers with less work.

The dense layers skip the padding, positions are projected once and only as far as the input
reaches, and the last layer is worked out only for the first token, which is all that is read.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput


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
        real = mask.bool()
        states = padded[real]
        # For each place in the padded batch, a row of `states`. Padding repeats the token before.
        rows = (real.flatten().cumsum(0) - 1).view(real.shape)
        distances = self.encoder.get_rel_pos(padded)[0] + self._middle
        distances = distances.clamp(0, 2 * self._middle - 1)
        reach = slice(int(distances.min()), int(distances.max()) + 1)
        distances -= reach.start
        for layer, positions in zip(self.encoder.layer, self._positions, strict=True):
            own, is_last = layer.attention.self, layer is self.encoder.layer[-1]
            keys, values = (self._by_head(p(states)[rows]) for p in (own.key_proj, own.value_proj))
            if is_last:
                states, distances = states[rows[:, 0]], distances[:1]
            queries = own.query_proj(states)
            queries = self._by_head(queries[:, None] if is_last else queries[rows])
            position_queries, position_keys = (each[:, reach] for each in positions)
            scores = _scores(queries, keys, position_queries, position_keys, distances)
            scores.masked_fill_(~real[:, None], -math.inf)
            context = (scores.softmax(-1).to(values.dtype) @ values).movedim(0, -2)
            context = (context[:, 0] if is_last else context[real]).flatten(1)
            states = layer.attention.output(context, states)
            states = layer.output(layer.intermediate(states), states)
        first: Any = states[:, None]
        return BaseModelOutput(last_hidden_state=first, hidden_states=(first,))


def _scores(
    queries: Tensor,
    keys: Tensor,
    position_queries: Tensor,
    position_keys: Tensor,
    distances: Tensor,
) -> Tensor:
    """Content to content, content to position and position to content, by head and text."""

    def against(content: Tensor, positions: Tensor, places: Tensor) -> Tensor:
        products = torch.unflatten(content.flatten(1, 2) @ positions.mT, 1, content.shape[1:3])
        return products.gather(-1, places.expand(*content.shape[:2], -1, -1))

    scores = (queries @ keys.mT).float()
    scores += against(queries, position_keys, distances)
    scores += against(keys, position_queries, distances.T).mT
    return scores.div_(math.sqrt(3 * queries.shape[-1]))
