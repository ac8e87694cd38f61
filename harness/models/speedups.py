"""Faster ways to compute the same numbers on a CPU."""

import platform
from typing import Any

import torch
from torch import nn


class _PackedLinear(nn.Module):
    """A linear layer on oneDNN, which beats torch's default on the thin batches of decoding."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), None)
        self.bias = linear.bias

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            values, self.packed, self.bias, "none", [], ""
        )
        return product


# Other architectures may read a layer's `weight` directly, which a packed layer does not have.
_PACKABLE = {"llama", "mistral", "qwen2", "qwen3", "bert", "roberta", "deberta-v2"}


def _narrow_positions(
    attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    # DeBERTa scores each token against all 512 relative positions, then keeps those that the
    # input is long enough to have. Handing it only those halves the work on short inputs.
    middle = len(kwargs["rel_embeddings"]) // 2
    attention.pos_ebd_size = reach = min(middle, args[0].shape[1])
    return args, {
        **kwargs,
        "rel_embeddings": kwargs["rel_embeddings"][middle - reach : middle + reach],
    }


def speed_up(model: Any) -> None:
    if model.config.model_type == "deberta-v2" and model.config.relative_attention:
        for layer in model.base_model.encoder.layer:
            layer.attention.self.register_forward_pre_hook(_narrow_positions, with_kwargs=True)
    if (
        model.config.model_type in _PACKABLE
        and (model.device.type, model.dtype) == ("cpu", torch.float32)
        and torch.backends.mkldnn.is_available()
        and platform.machine() in ("x86_64", "AMD64")
    ):
        for parent in [m for m in model.modules() if not isinstance(m, nn.Linear)]:
            for name, child in list(parent.named_children()):
                if type(child) is nn.Linear:
                    setattr(parent, name, _PackedLinear(child))
