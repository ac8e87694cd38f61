"""Faster ways to run a model on a CPU."""

import os
import platform
from functools import cache
from typing import Any

import torch
from torch import nn

from sumgate.harness.models.local import deberta

# Other architectures may read a layer's `weight` directly, which a packed layer does not have.
_PACKABLE = {"llama", "mistral", "qwen2", "qwen3", "bert", "roberta", "deberta-v2"}
# oneDNN and torch each keep a kernel for every shape that they meet. At their default of 1,024,
# texts of many lengths cost gigabytes. One batch needs far fewer.
for _variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_variable, "96")


class _PackedLinear(nn.Module):
    """A linear layer on oneDNN, which beats torch's default on the thin batches of decoding."""

    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype, self.bias = dtype, linear.bias
        self.packed = torch.ops.mkldnn._reorder_linear_weight(
            linear.weight.detach().to(dtype), None
        )

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            values.to(self.dtype), self.packed, self.bias, "none", [], ""
        )
        return product


def _pack(module: nn.Module, dtype: torch.dtype) -> None:
    for parent in [each for each in module.modules() if not isinstance(each, nn.Linear)]:
        for name, child in list(parent.named_children()):
            if type(child) is nn.Linear:
                setattr(parent, name, _PackedLinear(child, dtype))


@cache
def _can_pack(dtype: torch.dtype) -> bool:
    """Packing calls private functions, which any release of torch may rename or change."""
    try:
        # Without these instructions bfloat16 is emulated, which is slower than float32.
        if dtype == torch.bfloat16 and not (
            torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        ):
            return False
        linear, values = nn.Linear(8, 4), torch.linspace(-1, 1, 16).view(2, 8)
        with torch.inference_mode():
            packed = _PackedLinear(linear, dtype)(values).float()
            return torch.allclose(packed, linear(values), atol=0.05)
    except Exception:
        return False


def speed_up(model: Any, *, exact: bool = True) -> None:
    """Unless `exact`, DeBERTa multiplies in bfloat16 where that is faster, and sums in float32."""
    is_classifier = deberta.suits(model)
    if (
        model.config.model_type in _PACKABLE
        and (model.device.type, model.dtype) == ("cpu", torch.float32)
        and torch.backends.mkldnn.is_available()
        and platform.machine() in ("x86_64", "AMD64")
        and _can_pack(torch.float32)
    ):
        if is_classifier and not exact and _can_pack(torch.bfloat16):
            _pack(model.base_model.encoder, torch.bfloat16)
        _pack(model, torch.float32)
    if is_classifier:
        model.base_model.encoder = deberta.FirstTokenEncoder(model.base_model.encoder)
