"""What a call costs."""

from functools import lru_cache

from sumgate.harness.models.providers.base import wire_of
from sumgate.harness.models.settings import ModelSettings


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


def cost_of(settings: ModelSettings, prompt_tokens: int, completion_tokens: int) -> float | None:
    """In US dollars, by the suite's `price` or else the table that ships with genai-prices."""
    if price := settings.price:
        return (prompt_tokens * price.input + completion_tokens * price.output) / 1e6
    if not settings.provider.hosted:
        return 0
    provider = wire_of(settings).price_list
    return _listed_cost(
        settings.model, provider, settings.base_url, prompt_tokens, completion_tokens
    )
