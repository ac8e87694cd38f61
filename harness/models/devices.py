"""Where local models run."""

import os
import re
from functools import cache
from typing import Annotated

from pydantic import AfterValidator

from sumgate.harness.basics.errors import MeasurementError
from sumgate.harness.basics.privacy import describe_exception


def _is_device(name: str) -> str:
    if not re.fullmatch(r"[a-z]+(:\d+)?", name) or name.startswith("gpu"):
        raise ValueError("write it as torch does: cpu, cuda, cuda:1 or mps")
    return name


Device = Annotated[str, AfterValidator(_is_device)]


@cache
def share_the_cores() -> None:
    """Call it before torch is imported, which is when OpenMP reads these."""
    import joblib

    # By default an idle thread spins for milliseconds, which starves its fellows on busy cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    # torch starts a thread for each of the host's cores, whatever a container's quota.
    if (allowed := joblib.cpu_count()) < (os.cpu_count() or 0):
        os.environ.setdefault("OMP_NUM_THREADS", str(allowed))


def best_device(named: str | None) -> str:
    import torch

    if not (named := named or os.environ.get("SUMGATE_DEVICE")):
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        return accelerator.type if accelerator else "cpu"
    try:
        torch.empty(1, device=named)
    except Exception as error:  # torch raises another kind for each cause
        raise MeasurementError(
            f"torch cannot use the device {named} ({describe_exception(error)}). "
            "Correct `device` or SUMGATE_DEVICE, or leave them out."
        ) from None
    return named
