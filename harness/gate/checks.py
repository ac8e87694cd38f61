"""Which checks a suite has. They are known before it runs, so that pytest can list them."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from sumgate.harness.records.rules import BAD_OUTPUT_RULE, LIMITS, Check, Rule
from sumgate.harness.records.scores import FACT_SCORES

MEASURED = "measured"
REQUIRED_FACTS = "required_facts"
_DEFAULT_BAD_OUTPUTS = Rule(max=0.02)


def _names(score: str, rules: Sequence[Rule]) -> list[str]:
    labels = [
        ",".join([*rule.tags, *([f"against {rule.against}"] if rule.against else [])])
        for rule in rules
    ]
    labels = [
        f"{label},{number}".lstrip(",") if labels.count(label) > 1 else label
        for number, label in enumerate(labels, 1)
    ]
    return [f"{score}[{label}]" if label else score for label in labels]


def _applied_to(summarizer: str, rule: Rule) -> Rule | None:
    """A summarizer is not compared with itself, but the rule's bounds hold for it too."""
    if rule.against != summarizer:
        return rule
    bounds = rule.model_copy(update=dict.fromkeys(("max_drop", "tolerance", "against")))
    return bounds if any(getattr(bounds, limit) is not None for limit in LIMITS) else None


def list_checks(
    summarizers: Iterable[str], gate: Mapping[str, Sequence[Rule]], scores: Collection[str]
) -> list[Check]:
    """Without a gate, a summarizer's one check is that everything could be measured."""
    rules = {**gate, BAD_OUTPUT_RULE: gate.get(BAD_OUTPUT_RULE, [_DEFAULT_BAD_OUTPUTS])}
    checks = []
    for summarizer in summarizers:
        if not gate:
            checks += [
                Check(summarizer=summarizer, name=MEASURED, score=BAD_OUTPUT_RULE, rule=None)
            ]
            continue
        own = [
            Check(summarizer=summarizer, name=name, score=score, rule=applied)
            for score, listed in rules.items()
            for name, rule in zip(_names(score, listed), listed, strict=True)
            if (applied := _applied_to(summarizer, rule))
        ]
        if "fact_recall" in scores and not any(check.score in FACT_SCORES for check in own):
            own += [
                Check(summarizer=summarizer, name=REQUIRED_FACTS, score="fact_recall", rule=None)
            ]
        checks += own
    return checks
