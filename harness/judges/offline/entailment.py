"""A checking model's raw opinions. Each is stored as it arrives, since it is costly."""

from collections.abc import Iterable
from functools import partial

from sumgate.harness.basics.progress import portion
from sumgate.harness.execution.pool import trim_heap
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.judges.offline.checkers import CheckingModel, Entailment, Pair
from sumgate.harness.models.hub import version_of

_PAIRS_AT_ONCE = 64


def _infer(model: str, exact: bool, pairs: list[Pair], runtime: Runtime) -> list[Entailment]:
    key = (CheckingModel, model, exact)
    opinions = runtime.shared(key, lambda: CheckingModel(model, exact, runtime)).check(pairs)
    trim_heap()
    return opinions


async def entailments(
    model: str, exact: bool, pairs: Iterable[Pair], runtime: Runtime
) -> dict[Pair, Entailment]:
    if not (asked := list(pairs)):
        return {}
    cache, version = runtime.cache, runtime.shared(("version", model), lambda: version_of(model))
    stored = {pair: cache.get(Entailment, (version, exact, pair), fixed=True) for pair in asked}
    known = {pair: opinion for pair, opinion in stored.items() if opinion}
    new = sorted(stored.keys() - known.keys(), key=lambda pair: (len("".join(pair)), pair))
    for start in range(0, len(new), _PAIRS_AT_ONCE):
        some = new[start : start + _PAIRS_AT_ONCE]
        with portion(len(some) / len(new)):
            opinions = await runtime.compute(partial(_infer, model, exact, some, runtime))
        for pair, opinion in zip(some, opinions, strict=True):
            cache.put((version, exact, pair), opinion, fixed=True)
            known[pair] = opinion
    return known
