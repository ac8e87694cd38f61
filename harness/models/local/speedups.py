"""Faster ways to run a model on a CPU."""

import os
import platform
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

# Other architectures may read a layer's `weight` directly, which a packed layer does not have.
_PACKABLE = {"llama", "mistral", "qwen2", "qwen3", "bert", "roberta", "deberta-v2"}
# oneDNN and torch each keep a kernel for every shape that they meet. At their default of 1,024,
# texts of many lengths cost gigabytes. One batch needs far fewer.
for _variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_variable, "96")


class _PackedLinear(nn.Module):
    """A linear layer on oneDNN, which beats torch's default on the thin batches of decoding."""

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype, self.bias = dtype, bias
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach().to(dtype), None)

    def forward(self, values: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            values.to(self.dtype), self.packed, self.bias, "none", [], ""
        )
        return product


@cache
def _can_pack(dtype: torch.dtype) -> bool:
    """Packing calls private functions, which any release of torch may rename or change."""
    if platform.machine() not in ("x86_64", "AMD64") or not torch.backends.mkldnn.is_available():
        return False
    try:
        # Without these instructions bfloat16 is emulated, which is slower than float32.
        if dtype == torch.bfloat16 and not (
            torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        ):
            return False
        linear, values = nn.Linear(8, 4), torch.linspace(-1, 1, 16).view(2, 8)
        with torch.inference_mode():
            packed = _PackedLinear(linear.weight, linear.bias, dtype)(values).float()
            return torch.allclose(packed, linear(values), atol=0.05)
    except Exception:
        return False


def fastest_linear(weight: Tensor, bias: Tensor, *, exact: bool) -> Callable[[Tensor], Tensor]:
    """Unless `exact`, it multiplies in bfloat16 where that is faster, and sums in float32."""
    for dtype in (torch.float32,) if exact else (torch.bfloat16, torch.float32):
        if weight.is_cpu and _can_pack(dtype):
            return _PackedLinear(weight, bias, dtype)
    return partial(nn.functional.linear, weight=weight.float(), bias=bias)


def speed_up(model: Any) -> None:
    """Packs the linear layers of a transformers model."""
    if (
        model.config.model_type in _PACKABLE
        and (model.device.type, model.dtype) == ("cpu", torch.float32)
        and _can_pack(torch.float32)
    ):
        for parent in [each for each in model.modules() if not isinstance(each, nn.Linear)]:
            for name, child in list(parent.named_children()):
                if type(child) is nn.Linear:
                    setattr(parent, name, _PackedLinear(child.weight, child.bias, torch.float32))
