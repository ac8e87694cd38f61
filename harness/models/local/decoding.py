"""Batched decoding in which a finished reply leaves the batch at once.

`generate` computes every row until the longest ends, and copies the whole attention cache at each
token. On a CPU those two take most of the time.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import torch
from transformers import DynamicCache, TemperatureLogitsWarper, TopPLogitsWarper
from transformers.cache_utils import DynamicLayer

_SPARE_TOKENS = 128
_PREFILL_TOKENS = 2048


class Row(NamedTuple):
    prompt: Sequence[int]
    seed: int
    is_done: Callable[[list[int]], bool]
    """Called after each new token, with all the new tokens."""
    has_read: Callable[[float], None] = lambda _: None
    """Called with each further share of the prompt that was read."""


class _RoomyLayer(DynamicLayer):
    """Writes new keys and values into spare room instead of concatenating."""

    _room: list[torch.Tensor] | None = None

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
        start = self.get_seq_length()
        end = start + key_states.shape[2]
        new = (key_states, value_states)
        room = self._room
        if room is None or room[0].shape[2] < end or len(room[0]) != len(key_states):
            room = [s.new_empty(*s.shape[:2], end + _SPARE_TOKENS, s.shape[3]) for s in new]
            for space, old in zip(room, (self.keys, self.values), strict=True):
                if start and old is not None:
                    space[:, :, :start] = old
            self._room = room
        for space, states in zip(room, new, strict=True):
            space[:, :, start:end] = states
        self.keys, self.values = keys, values = room[0][:, :, :end], room[1][:, :, :end]
        return keys, values


@contextmanager
def _telling_of_each_layer(model: Any, rows: Sequence[Row], share: float) -> Iterator[None]:
    """One pass over a batch of prompts can take a minute."""
    layers = getattr(model.base_model, "layers", [model])

    def tell(*_: object) -> None:
        for row in rows:
            row.has_read(share / len(layers))

    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_hook(tell))
        yield


@torch.inference_mode()
def decode(model: Any, rows: Sequence[Row], temperature: float, top_p: float | None) -> None:
    width = max(len(row.prompt) for row in rows)
    padded = [[0] * (width - len(row.prompt)) + list(row.prompt) for row in rows]
    tokens = torch.tensor(padded, device=model.device)
    mask = torch.tensor(
        [[0] * (width - len(row.prompt)) + [1] * len(row.prompt) for row in rows],
        device=model.device,
    )
    cache = DynamicCache(config=model.config)
    cache.layers = [_RoomyLayer() if type(old) is DynamicLayer else old for old in cache.layers]  # type: ignore[no-untyped-call]

    def forward(new: torch.Tensor, seen: torch.Tensor) -> torch.Tensor:
        positions = (seen.cumsum(1) - 1).clamp(min=0)[:, -new.shape[1] :]
        output = model(
            new, attention_mask=seen, position_ids=positions, cache=cache,
            use_cache=True, logits_to_keep=1,
        )  # fmt: skip
        logits: torch.Tensor = output.logits[:, -1].float()
        return logits

    stride = max(_PREFILL_TOKENS // len(rows), _SPARE_TOKENS)
    for start in range(0, width, stride):
        with _telling_of_each_layer(model, rows, min(stride, width - start) / width):
            logits = forward(tokens[:, start : start + stride], mask[:, : start + stride])
    # A generator a row, so that a sampled reply does not depend on its neighbours in the batch.
    active = [(row, torch.Generator().manual_seed(row.seed), list[int]()) for row in rows]
    while True:
        if temperature:
            logits = TemperatureLogitsWarper(temperature)(tokens, logits)
            logits = TopPLogitsWarper(top_p or 1)(tokens, logits)
        for (_, generator, written), scores in zip(active, logits.cpu(), strict=True):
            drawn = scores.softmax(0).multinomial(1, generator=generator) if temperature else None
            written.append(int(scores.argmax() if drawn is None else drawn))
        going = [at for at, (row, _, written) in enumerate(active) if not row.is_done(written)]
        if not going:
            return
        if len(going) < len(active):
            kept = torch.tensor(going, device=model.device)
            cache.reorder_cache(kept)  # type: ignore[arg-type]
            mask, active = mask[kept], [active[at] for at in going]
        tokens = torch.tensor([written[-1:] for *_, written in active], device=model.device)
        mask = torch.cat([mask, torch.ones_like(tokens)], dim=1)
        logits = forward(tokens, mask)
