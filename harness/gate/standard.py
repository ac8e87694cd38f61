"""The rules that `gate: standard` stands for. docs/evidence.md says how their limits were tried."""

from collections.abc import Mapping

from sumgate.harness.records.derived import BY_KIND, CRITICAL, ERRORS, FACTS, SOUND
from sumgate.harness.records.rules import Rule

STANDARD = "standard"
OF_CLAIMS = "claim_recall"
# Each score has its `max_drop` and its `tolerance`.
_ON_FINDINGS = {
    CRITICAL: (0.20, 0.07),
    ERRORS: (0.25, 0.05),
    SOUND: (0.50, 0.10),
    FACTS: (0.25, 0.06),
    **dict.fromkeys(BY_KIND, (0.50, 0.12)),
}
_ON_CLAIMS = {OF_CLAIMS: (0.15, 0.07), "claim_precision": (0.10, 0.01)}
# The offline judge misses about one reworded fact in six.
_ON_OWN_FACTS = {FACTS: (0.25, 0.18)}
# They fail only beyond their limit, so they take none of the chance of a false alarm.
_GUARDS = {"extra_length": (0.30, 0.30), "extra_copying": (0.10, 0.10)}


def only_adds(score: str, rule: Rule) -> bool:
    """Whether it looks again at what other standard rules cover, perhaps in a few documents only.

    Such a rule can fail, but too little evidence for it leaves the verdict as it is.
    """
    return rule.standard and score in (FACTS, SOUND, *BY_KIND)


def may_not_apply(score: str, rule: Rule) -> bool:
    """Whether it is about facts of a grade or kind that a suite need not have."""
    return rule.standard and score in (CRITICAL, *BY_KIND)


def with_standard_rules(
    given: Mapping[str, tuple[Rule, ...]], *, is_graded: bool, has_facts: bool
) -> dict[str, tuple[Rule, ...]]:
    """A suite's own `max_drop` against the baseline, on all documents, replaces the standard."""
    limits = _ON_FINDINGS if is_graded else _ON_CLAIMS | (_ON_OWN_FACTS if has_facts else {})
    gate = {}
    for score, (max_drop, tolerance) in (limits | _GUARDS).items():
        own = given.get(score, ())
        is_replaced = any(rule.needs_baseline and not rule.tags for rule in own)
        usual = Rule(max_drop=max_drop, tolerance=tolerance, standard=True)
        gate[score] = own if is_replaced else (usual, *own)
    return gate | {score: rules for score, rules in given.items() if score not in gate}
