"""Checks that the workers have the same code and models as the process that started the run."""

from collections.abc import Mapping, Sequence

from sumgate.harness.errors import MeasurementError
from sumgate.harness.importing import describe_code
from sumgate.harness.metrics.base import Metric
from sumgate.harness.progress import some_of
from sumgate.harness.runner.summarizing import code_hash
from sumgate.harness.runtime import Runtime
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.summarizer import Summarizer


def _versions(
    summarizers: Mapping[str, Summarizer], metrics: Sequence[Metric]
) -> dict[str, object]:
    versions: dict[str, object] = {"sumgate": code_hash()}
    for name, summarizer in summarizers.items():
        parts = {"kind": describe_code(type(summarizer)), **summarizer.describe()}
        versions |= {f"the {part} of {name}": value for part, value in parts.items()}
    return versions | {f"the score {next(iter(each.scores))}": each.signature for each in metrics}


async def _require_versions(
    summarizers: Mapping[str, Summarizer],
    metrics: Sequence[Metric],
    expected: Mapping[str, object],
    runtime: Runtime,
) -> None:
    """A worker's results are stored under the versions of the process that started the run."""
    found = _versions(summarizers, metrics)
    if differing := [name for name in expected if found.get(name) != expected[name]]:
        raise MeasurementError(
            f"Another version of {some_of(differing)} is there than here. Give the workers the "
            "same code, the same models in their cache, and the same OPENAI_BASE_URL."
        )


async def require_same_versions(suite: LoadedSuite, runtime: Runtime) -> None:
    sent = {name: each for name, each in suite.summarizers.items() if not each.trivial}
    metrics = [ruler.metric for ruler in suite.rulers]
    await runtime.on_every_worker(_require_versions, sent, metrics, _versions(sent, metrics))
