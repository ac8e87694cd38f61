"""A checking model's raw opinions. Each is stored as it arrives, since it is costly."""

from collections.abc import Iterable
from functools import partial

from sumgate.harness.judges.checkers import Checker, Entailment, Pair
from sumgate.harness.models.hub import version_of
from sumgate.harness.runtime import Runtime

_PAIRS_AT_ONCE = 64


def _infer(model: str, exact: bool, pairs: list[Pair], runtime: Runtime) -> list[Entailment]:
    key = (Checker, model, exact)
    return runtime.shared(key, lambda: Checker(model, exact, runtime)).check(pairs)


async def entailments(
    model: str, exact: bool, pairs: Iterable[Pair], runtime: Runtime
) -> dict[Pair, Entailment]:
    if not (asked := list(pairs)):
        return {}
    store, version = runtime.store, runtime.shared(("version", model), lambda: version_of(model))
    stored = {pair: store.get(Entailment, (version, exact, pair), fixed=True) for pair in asked}
    known = {pair: opinion for pair, opinion in stored.items() if opinion}
    new = sorted(stored.keys() - known.keys(), key=lambda pair: (len("".join(pair)), pair))
    for start in range(0, len(new), _PAIRS_AT_ONCE):
        some = new[start : start + _PAIRS_AT_ONCE]
        opinions = await runtime.compute(partial(_infer, model, exact, some, runtime))
        for pair, opinion in zip(some, opinions, strict=True):
            store.put((version, exact, pair), opinion, fixed=True)
            known[pair] = opinion
    return known
