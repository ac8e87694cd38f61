"""The front door to `sumgate drill`."""

from sumgate.api import load
from sumgate.harness.concurrency import run_to_completion
from sumgate.harness.drill.records import Drill
from sumgate.harness.drill.running import drill_suite
from sumgate.harness.gate.baselines import choose_baseline
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.suites.loading import SuiteLike


def drill(suite: SuiteLike | LoadedSuite) -> Drill:
    """Damage the baseline's summaries in known ways, and see which the gate catches.

    No summarizer is called. The suite's judge and metrics score the damaged summaries.
    """
    loaded = load(suite)
    return run_to_completion(drill_suite(loaded, choose_baseline(loaded.baseline_path, None)))
