"""One HTTP request, tried once."""

import asyncio
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any

from sumgate.harness.basics.privacy import scrub
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.providers.outcomes import NoAnswer

if TYPE_CHECKING:
    from httpx2 import AsyncClient, Response


def http_client(runtime: Runtime, **options: Any) -> "AsyncClient":
    import httpx2

    client = httpx2.AsyncClient(
        follow_redirects=False,  # the documents go nowhere but where the suite says
        timeout=httpx2.Timeout(None, connect=10),
        limits=httpx2.Limits(max_connections=None),
        **options,
    )
    runtime.cleanup.push_async_callback(client.aclose)
    return client


async def response_to(
    request: Awaitable["Response"], timeout: float, secrets: list[str]
) -> "Response | NoAnswer":
    import httpx2

    try:
        # The client's own timeout is for each read, so a trickling reply would never meet it.
        async with asyncio.timeout(timeout):
            return await request
    except TimeoutError:
        return NoAnswer(f"no reply within {timeout:g} s")
    except (httpx2.RequestError, OSError) as error:
        never = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError
        said = scrub(str(error) or type(error).__name__, (), secrets)
        return NoAnswer(f"the connection failed: {said}", not isinstance(error, never))
