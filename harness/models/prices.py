"""What a call costs."""

from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from sumgate.harness.models.providers.base import wire_of
from sumgate.harness.models.settings import ModelSettings

_PRIVATE_DOMAINS = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".svc")


@lru_cache(maxsize=4096)
def _listed_cost(
    model: str, provider: str, url: str | None, prompt: int, completion: int
) -> float | None:
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=prompt, output_tokens=completion)
    try:
        if url:
            return float(calc_price(usage, model, provider_api_url=url).total_price)
        return float(calc_price(usage, model, provider_id=provider).total_price)
    except LookupError:
        pass
    try:  # a gateway in front of a known model
        return float(calc_price(usage, model).total_price)
    except LookupError:
        return None


@lru_cache
def _is_private(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_DOMAINS)


def cost_of(settings: ModelSettings, prompt_tokens: int, completion_tokens: int) -> float | None:
    """In US dollars, by the suite's `price` or else the table that ships with genai-prices."""
    if price := settings.price:
        return (prompt_tokens * price.input + completion_tokens * price.output) / 1e6
    if not settings.provider.hosted:
        return 0
    if not settings.provider.metered:
        return None
    if settings.base_url and _is_private(settings.base_url):
        return None  # whatever its name, this may be the user's own copy of the model
    provider = wire_of(settings).price_list
    return _listed_cost(
        settings.model, provider, settings.base_url, prompt_tokens, completion_tokens
    )
