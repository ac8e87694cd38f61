"""The settings that go with a request, adapted to what the server turns out to accept."""

from typing import Any, NamedTuple

from sumgate.harness.models.chat import ChatModel, Request
from sumgate.harness.models.prices import cost_of
from sumgate.harness.models.settings import REQUEST_SETTINGS
from sumgate.harness.progress import say

_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_DROPPABLE = ("temperature", "top_p", "response_format")
_LONGEST_REPLY_UNDER_BUDGET = 16_384
_ROOM_FOR_REASONING = 4


class ReplyLimit(NamedTuple):
    tokens: int | None
    lowered_for: str | None = None
    """The unit of the budget that made it lower than it should be."""


def reply_limit(model: ChatModel, request: Request) -> ReplyLimit:
    """Under a budget every reply needs a limit, or a single call could pass it."""
    settings, ledger = model.settings, model.runtime.ledger
    if settings.reply_limit or (ledger.budget.tokens is None and ledger.budget.cost is None):
        return ReplyLimit(settings.reply_limit)
    prompt, lowered_for = model.prompt_tokens(request), None
    limit = min(_LONGEST_REPLY_UNDER_BUDGET, _ROOM_FOR_REASONING * request.reply_tokens)
    if settings.context:
        limit = min(limit, max(settings.context - prompt, settings.context // 8, 1))
    while limit > 1:
        charge = {"tokens": prompt + limit, "cost": cost_of(settings, prompt, limit) or 0}
        if not (unit := next((u for u, most in charge.items() if most > ledger.left(u)), None)):
            break
        limit, lowered_for = limit // 2, unit
    return ReplyLimit(limit, lowered_for)


class RequestSettings:
    def __init__(self, model: ChatModel) -> None:
        self._settings = model.settings
        self._rejected: set[str] = set()

    def of(self, request: Request, limit: int | None) -> dict[str, Any]:
        wanted = REQUEST_SETTINGS.difference(_LIMIT_NAMES)
        sent = self._settings.model_dump(mode="json", include=wanted, exclude_none=True)
        if limit:
            # Many compatible servers ignore the newer name, and OpenAI's reasoning models reject
            # the older one.
            names = _LIMIT_NAMES if self._settings.base_url else _LIMIT_NAMES[::-1]
            sent[next(name for name in names if name not in self._rejected)] = limit
        if "seed" in sent:
            sent["seed"] += sum(request.draw)
        if request.json_schema:
            schema = {"name": "reply", "strict": True, "schema": request.json_schema}
            sent["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {name: value for name, value in sent.items() if name not in self._rejected}

    def adapt(self, sent: dict[str, Any], complaint: str) -> bool:
        """Stop sending the setting that the server complains of. False if there is none."""
        complaint = complaint.replace("json_schema", "response_format")
        for name in (*_DROPPABLE, *_LIMIT_NAMES):
            # The limit must hold under one name or the other.
            last_name = (self._rejected | {name}).issuperset(_LIMIT_NAMES)
            if name in sent and name in complaint and not last_name:
                if name not in self._rejected:
                    how = "goes under its other name" if name in _LIMIT_NAMES else "is left out"
                    say(f"{self._settings.name} rejects `{name}`, which now {how}.")
                self._rejected.add(name)
                return True
        return False
