"""What can come of one request, whatever its wire format, and what a server's error means."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

Kind = Literal[
    "rate", "passing", "overflow", "truncated", "refused", "key", "quota", "model", "moved",
    "rejected",
]  # fmt: skip


class Answer(NamedTuple):
    text: str
    finish: Literal["ok", "truncated", "refused"]
    token_counts: tuple[int, int] | None
    """Of the prompt and the reply."""
    model: str | None
    request_id: str | None
    seconds: float


class NoAnswer(NamedTuple):
    cause: str
    connected: bool = True
    replied: bool = False


class Rejection(NamedTuple):
    kind: Kind
    cause: str
    body: str
    """May quote the prompt, so it is searched and never shown."""
    wait: float | None
    """Before another try. None if the server says not to try again."""


_OVERFLOW = re.compile(
    r"context[_ ]length|context[_ ]size|context window|maximum model length|max.model.len"
    r"|prompt is too long|input is too long|input length exceeds|string_above_max_length"
    r"|too many (?:input )?tokens",
    re.IGNORECASE,
)
_REFUSED = re.compile(r"content_filter|content_policy|content management policy|invalid_prompt")
_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit")
_LIMIT_TOO_LARGE = re.compile(
    r"max_(?:completion_)?tokens'? is too large|in the completion\)|requested \d+ output tokens"
)
_NO_MODEL = re.compile(
    r"model_not_found|(?:invalid|unknown) model|model\b.{0,120}(?:not found|does not exist)"
    r"|server is pinned to",
    re.IGNORECASE,
)


def classify(status: int, body: str) -> Kind:
    """Only `rate` and `passing` are worth another try."""
    if status == 402 or _QUOTA.search(body):  # OpenAI sends an exhausted quota as a 429
        return "quota"
    if "Request too large for" in body:  # more than the account may send in a whole minute
        return "rejected"
    # When llama.cpp's parallel requests fill the context that they share, it ends them all.
    if status == 429 or "Context size has been exceeded" in body:
        return "rate"
    if "model output limit was reached" in body:
        return "truncated"
    if status == 401:
        return "key"
    if status == 413 or _OVERFLOW.search(body):
        return "overflow"
    if _REFUSED.search(body):
        return "refused"
    if status in (404, 405) or _NO_MODEL.search(body):
        return "model"
    if status == 403:
        return "key"
    if status in (408, 409) or status >= 500:
        return "passing"
    return "moved" if status < 400 else "rejected"


def blames_reply_limit(body: str) -> bool:
    """Whether the limit is more than the model can write, or than the context has room for."""
    return bool(_LIMIT_TOO_LARGE.search(body))


def message_in(body: object) -> str | None:
    """Of an error as the SDK unwraps it. `transformers serve` calls it `detail`."""
    said = body.get("message") or body.get("detail") if isinstance(body, dict) else body
    return str(said) if said else None


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that the server asks for, given in milliseconds, in seconds or as a date."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "").strip()):
            return float(value) / per_second
    try:
        return parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    except ValueError:
        return 0
