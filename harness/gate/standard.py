"""The rules that `gate: standard` stands for. `benchmarks/standard_gate.py` tries their limits."""

from collections.abc import Mapping

from sumgate.harness.records.rules import Rule

STANDARD = "standard"
OF_CLAIMS, OF_FACTS = "claim_recall", "fact_recall"
_LIMITS = {
    OF_CLAIMS: (0.15, 0.07),
    "claim_precision": (0.10, 0.01),
    # The offline judge misses about one reworded fact in six.
    OF_FACTS: (0.25, 0.18),
    # The two guards fail only beyond their limit, so they take none of the chance of a false alarm.
    "extra_length": (0.30, 0.30),
    "extra_copying": (0.10, 0.10),
}


def with_standard_rules(
    given: Mapping[str, tuple[Rule, ...]], *, has_facts: bool
) -> dict[str, tuple[Rule, ...]]:
    """A suite's own `max_drop` against the baseline, on all documents, replaces the standard."""
    gate = {}
    for score, (max_drop, tolerance) in _LIMITS.items():
        own = given.get(score, ())
        is_replaced = any(rule.needs_baseline and not rule.tags for rule in own)
        if not is_replaced and (has_facts or score != OF_FACTS):
            gate[score] = (Rule(max_drop=max_drop, tolerance=tolerance, standard=True), *own)
    return gate | {score: rules for score, rules in given.items() if score not in gate}
