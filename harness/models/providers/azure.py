"""Azure OpenAI: chat completions at a deployment's address, with the key in `api-key`."""

import os
from urllib.parse import quote, urlsplit

from sumgate.harness.basics.errors import InputError
from sumgate.harness.models.providers.openai import OpenAiWire


class AzureWire(OpenAiWire):
    price_list = "azure"

    @property
    def address(self) -> str:
        """From a resource's endpoint, or the whole target address that Azure's portal shows."""
        given = super().address
        if not given:
            raise InputError(
                f"The model {self.settings.name} needs an address. Give it a `base_url`, such as "
                "https://RESOURCE.openai.azure.com, or set AZURE_OPENAI_ENDPOINT."
            )
        parts, version = urlsplit(given), os.environ.get("OPENAI_API_VERSION")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if version and not (parts.query or path.endswith("/v1")):
            parts = parts._replace(query=f"api-version={quote(version)}")
        if path in ("", "/openai"):
            deployment = f"deployments/{quote(self.settings.model, safe='')}"
            path = f"/openai/{deployment if 'api-version=' in parts.query else 'v1'}"
        return parts._replace(path=path).geturl()

    @property
    def is_openai(self) -> bool:
        return False

    def key_header(self, key: str) -> dict[str, str]:
        return {"api-key": key}
