"""The providers that a model's name may begin with, and what each says of its models."""

from typing import NamedTuple

EXTRACTIVE = "extractive"
REQUEST_SETTINGS = frozenset({
    "temperature", "max_tokens", "max_completion_tokens", "top_p", "seed", "stop", "logit_bias",
    "frequency_penalty", "presence_penalty", "reasoning_effort", "verbosity", "service_tier",
    "user", "store", "metadata",
})  # fmt: skip
_ANY_HOSTED = frozenset({
    "context", "price", "base_url", "api_key_env", "headers", "extra_body", "concurrency",
    "timeout", "retries", "pinned",
})  # fmt: skip
_LOCAL = frozenset({
    "context", "price", "temperature", "max_tokens", "top_p", "seed", "revision", "dtype",
    "device", "batch_size", "thinking",
})  # fmt: skip


class Provider(NamedTuple):
    spelling: str
    """How a suite names one of its models."""
    settings: frozenset[str] = frozenset()
    wire: str | None = None
    """The import path of its wire format, which is loaded on first use."""
    key_variable: str | None = None
    address_variable: str | None = None
    """The environment variable that takes the place of `base_url`."""

    @property
    def hosted(self) -> bool:
        """Whether its models run elsewhere, and so cost money and may change under one name."""
        return self.wire is not None


PROVIDERS = {
    "openai": Provider(
        "openai:NAME for any OpenAI-compatible server",
        _ANY_HOSTED | REQUEST_SETTINGS,
        wire="sumgate.harness.models.providers.openai:OpenAiWire",
        key_variable="OPENAI_API_KEY",
        address_variable="OPENAI_BASE_URL",
    ),
    "local": Provider("local:HUB_ID_OR_FOLDER", _LOCAL),
    EXTRACTIVE: Provider(EXTRACTIVE),
}
