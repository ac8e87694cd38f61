"""The front door to `sumgate plan`."""

from dataclasses import replace

from sumgate.api import load
from sumgate.generators.settings import Generate
from sumgate.harness.concurrency import run_to_completion
from sumgate.harness.gate.baselines import choose_baseline
from sumgate.harness.planning.assembling import plan_suite
from sumgate.harness.planning.records import Plan, Spending
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.suites.loading import SuiteLike
from sumgate.summarizers.estimate import estimate


def plan(suite: SuiteLike | LoadedSuite) -> Plan:
    """What a run will cost, and what its gate can detect. It calls no model and needs no key."""
    loaded = load(suite)
    sources, unwritten = list(loaded.sources), []
    for at, source in enumerate(sources):
        if isinstance(source, Generate) and source.model:
            sources[at] = source.model_copy(update={"model": None, "domains": None})
            unwritten.append(
                Spending(
                    role="generator",
                    name="documents",
                    model=source.model.name,
                    on_server=source.model.provider == "openai",
                    basis="Texts of the same shape, made without the model, stand in for its own.",
                )
            )
    chosen = choose_baseline(loaded.baseline_path, None)
    offline = replace(loaded, sources=sources)
    return run_to_completion(plan_suite(offline, chosen, estimate, unwritten))
