"""Run records and baselines as JSON files."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from sumgate.harness.errors import InputError
from sumgate.harness.files import read_bytes, write_atomically
from sumgate.harness.records.base import Record, digest
from sumgate.harness.records.baselines import BASELINE_FORMAT, Baseline
from sumgate.harness.records.runs import RUN_FORMAT, Run

_Stored = TypeVar("_Stored", bound=Record)


class DamagedFileError(InputError):
    """A stored file is not what sumgate wrote."""


def _parse(
    kind: type[_Stored], content: bytes, newest: int, where: str, fix: str
) -> tuple[_Stored, dict[str, Any]]:
    def damaged(how: str) -> DamagedFileError:
        return DamagedFileError(f"{where} is damaged: {how}. {fix}")

    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        conflict = b"\n<<<<<<< " in content
        raise damaged("it has a merge conflict" if conflict else "it is not valid JSON") from None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise damaged("it has no `format`")
    if data["format"] > newest:
        raise InputError(
            f"{where} has format {data['format']}, and this sumgate reads up to format {newest}. "
            "Upgrade sumgate."
        )
    try:
        return kind.model_validate(data), data
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise damaged(f"`{field}` is missing or wrong") from None


def _checksum(data: dict[str, Any]) -> str:
    return digest({key: value for key, value in data.items() if key != "checksum"})


def parse_baseline(content: bytes, where: str) -> Baseline:
    fix = "Restore it from git, or record a new one with `sumgate accept SUITE --reason TEXT`."
    baseline, data = _parse(Baseline, content, BASELINE_FORMAT, f"The baseline {where}", fix)
    if baseline.checksum != _checksum(data):
        raise DamagedFileError(
            f"The baseline {where} is damaged: it was edited or merged after it was accepted, "
            f"and its checksum no longer matches. {fix}"
        )
    return baseline


def write_baseline(baseline: Baseline, path: Path) -> None:
    data = {
        "format": baseline.format,
        "checksum": "",
        **baseline.model_dump(mode="json", exclude_defaults=True),
    }
    data["checksum"] = _checksum(data)
    write_atomically(path, json.dumps(data, indent=1, ensure_ascii=False) + "\n")


def read_run(path: Path) -> Run:
    """Open a `run.json`, or the one in a folder."""
    path = path / "run.json" if path.is_dir() else path
    where, fix = f"The run record {path}", "Run the suite again."
    run, _ = _parse(Run, read_bytes(path), RUN_FORMAT, where, fix)
    if not run.results or any(
        result.document not in run.documents or result.summarizer not in run.summarizers
        for result in run.results
    ):
        raise DamagedFileError(f"{where} is damaged: its results do not fit its documents. {fix}")
    return run


def write_run(run: Run, path: Path) -> None:
    write_atomically(path, run.model_dump_json() + "\n")
