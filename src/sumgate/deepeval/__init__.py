"""sumgate's scores as deepeval metrics, and deepeval's metrics as scores."""

from typing import TYPE_CHECKING

from sumgate.deepeval.library import import_deepeval

# The catalogue imports this package for every suite, so deepeval itself loads on first use.
if TYPE_CHECKING:
    from sumgate.deepeval.metric import SumgateMetric

__all__ = ["SumgateMetric"]


def __getattr__(name: str) -> object:
    if name != "SumgateMetric":
        raise AttributeError(f"module 'sumgate.deepeval' has no attribute {name!r}")
    import_deepeval(name)
    from sumgate.deepeval.metric import SumgateMetric

    return SumgateMetric
