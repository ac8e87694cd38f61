"""From a model's settings to its client."""

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.extras import require_extra
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import ChatModel
from sumgate.harness.models.hosted import HostedChat
from sumgate.harness.models.local.chat import LocalChat
from sumgate.harness.models.providers.base import wire_of
from sumgate.harness.models.providers.credentials import Credentials
from sumgate.harness.models.settings import ModelSettings


def require_model(settings: ModelSettings) -> None:
    """Raise now what would otherwise stop the run at this model's first call."""
    if settings.provider.hosted:
        if extra := settings.provider.extra:
            require_extra(extra, f"The model {settings.name}")
        Credentials.of(settings)
        wire_of(settings).address  # noqa: B018 - it raises if there is none
    elif settings.is_local:
        require_extra("local", f"The model {settings.name}")


def chat_model(settings: ModelSettings, runtime: Runtime) -> ChatModel:
    if not (settings.provider.hosted or settings.is_local):
        raise InputError(f"`{settings.name}` cannot chat. Name a hosted or a local: model.")
    return (LocalChat if settings.is_local else HostedChat).shared(settings, runtime)
