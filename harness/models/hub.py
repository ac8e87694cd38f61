"""Finds local models, in a folder or on the model hub, and loads them."""

import hashlib
import json
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from sumgate.harness.basics.errors import MeasurementError, SumgateError
from sumgate.harness.basics.paths import base_folder
from sumgate.harness.basics.privacy import describe_exception
from sumgate.harness.basics.progress import say
from sumgate.harness.basics.record import digest
from sumgate.harness.models.devices import share_the_cores

# transformers imports its parts lazily, which fails when two threads do it at once.
_LOADING = threading.RLock()


def locate(model: str, base: Path) -> str:
    """A folder's path, if the name is one, or else the name as a hub id."""
    folder = base / Path(model).expanduser()
    if folder.is_dir():
        return os.path.relpath(folder)
    if model.startswith((".", "/", "~")):
        raise ValueError(f"the model folder {folder} does not exist")
    return model


def _located(model: str, info: ValidationInfo) -> str:
    return locate(model.removeprefix("local:"), base_folder(info))


LocalModel = Annotated[str, AfterValidator(_located)]


@contextmanager
def _reporting(model: str) -> Iterator[None]:
    # The second keeps transformers from asking the hub to convert a model's old weights.
    for switch in ("HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION"):
        os.environ.setdefault(switch, "1")
    try:
        from huggingface_hub import constants

        constants.HF_HUB_DISABLE_TELEMETRY = True  # in case the user's code imported it first
        yield
    except SumgateError:
        raise
    except Exception as error:  # the hub client, safetensors and transformers share no base
        raise MeasurementError(
            f"Cannot load the model {model} ({describe_exception(error)}). Check its name, and "
            "that this machine can reach the model hub or has the model in its cache."
        ) from None


@cache
def _file_hash(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def version_of(model: str, revision: str | None = None) -> str:
    """A hub model's commit, or a hash of a folder's files. The copy on disk is preferred."""
    if Path(model).is_dir():
        # Download tools keep dates and locks in hidden folders, such as .cache and .git.
        inside = (path.relative_to(model) for path in Path(model).rglob("*") if path.is_file())
        files = [model / f for f in sorted(inside) if not any(p[0] == "." for p in f.parts)]
        return digest([_file_hash(f, f.stat().st_size, f.stat().st_mtime_ns) for f in files])
    with _reporting(model):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        config = try_to_load_from_cache(model, "config.json", revision=revision)
        if not isinstance(config, str):
            config = hf_hub_download(model, "config.json", revision=revision)
        return Path(config).parent.name


def model_label(model: str) -> str:
    """The model with its version, for signatures."""
    return f"{Path(model).name}@{version_of(model)[:12]}"


def _is_downloaded(model: str, commit: str, also: tuple[str, ...]) -> bool:
    """Whether the cache has the weights, a tokenizer, and a file for each pattern in `also`."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(model, "config.json", revision=commit)
    if not isinstance(config, str):
        return False
    folder = Path(config).parent

    def has(*patterns: str) -> bool:
        return any(any(folder.glob(pattern)) for pattern in patterns)

    weights = has("model.safetensors", "pytorch_model.bin") or any(
        all(map(has, json.loads(index.read_bytes())["weight_map"].values()))
        for index in folder.glob("*.index.json")
    )
    return weights and has("tokenizer.json", "vocab.*", "*.model") and all(map(has, also))


def file_of(model: str, *names: str) -> Path | None:
    """One of these files, in the version that the cache names. One on disk is preferred."""
    if Path(model).is_dir():
        return next(filter(Path.is_file, (Path(model, name) for name in names)), None)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    commit = version_of(model)
    cached = {name: try_to_load_from_cache(model, name, revision=commit) for name in names}
    if on_disk := [path for path in cached.values() if isinstance(path, str)]:
        return Path(on_disk[0])
    # The cache also remembers which files the hub does not have.
    for name in (name for name in names if cached[name] is None):
        with suppress(EntryNotFoundError, HfHubHTTPError):
            return Path(hf_hub_download(model, name, revision=commit))
    return None


def settings_of(model: str, name: str) -> Any:
    """One of a model's JSON files, or an empty mapping if it has none of that name."""
    path = file_of(model, name)
    return json.loads(path.read_bytes()) if path else {}


@contextmanager
def loading(model: str, *, quietly: bool = False) -> Iterator[None]:
    """One model at a time, without the libraries' chatter, and with one kind of error."""
    with _LOADING, _reporting(model), warnings.catch_warnings():
        from huggingface_hub.utils.tqdm import disable_progress_bars

        warnings.simplefilter("ignore")
        disable_progress_bars()
        share_the_cores()
        if not quietly:
            say(f"Loading {model}")
        yield


def pretrained_options(
    model: str, revision: str | None = None, also: tuple[str, ...] = ()
) -> dict[str, Any]:
    """What makes transformers take exactly the version that the cache names. Use in `loading`."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if Path(model).is_dir():
        return {}
    commit = version_of(model, revision)
    # Or transformers asks the hub for every optional file, and retries each when it is down.
    return {"revision": commit, "local_files_only": _is_downloaded(model, commit, also)}
