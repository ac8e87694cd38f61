"""Statistics for gates and studies. scipy is loaded by the first call that needs it."""

from sumgate.harness.stats.checks import NotEstimableError
from sumgate.harness.stats.compare import compare_conditions
from sumgate.harness.stats.letters import compact_letters
from sumgate.harness.stats.paired import PairedT, mean_interval, paired_t
from sumgate.harness.stats.results import ConditionFit, Interval, MarginalMean, Pair, TermTest

__all__ = [
    "ConditionFit",
    "Interval",
    "MarginalMean",
    "NotEstimableError",
    "Pair",
    "PairedT",
    "TermTest",
    "compact_letters",
    "compare_conditions",
    "mean_interval",
    "paired_t",
]
