"""`judge:` as a suite writes it."""

from typing import Any

from sumgate.harness.judges.base import Judge
from sumgate.harness.judges.chat.judge import LlmJudge
from sumgate.harness.judges.offline.judge import NliJudge


def judge_settings(value: Any) -> tuple[type[Judge], Any]:
    """The judge's class and its settings, from `nli`, `nli:MODEL`, or a model with `votes`."""
    mapping = dict(value) if isinstance(value, dict) else {"name": value}
    provider, _, model = str(mapping.get("name")).partition(":")
    if provider == "nli":
        del mapping["name"]
        return NliJudge, mapping | ({"model": model} if model else {})
    votes = {"votes": mapping.pop("votes")} if "votes" in mapping else {}
    return LlmJudge, {"model": mapping} | votes
