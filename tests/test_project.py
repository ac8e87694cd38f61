"""The bundled suite and the wheel, as a newcomer meets them."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.samples import ROOT

PARTS = ("harness", "summarizers", "generators", "reports")
LITTER = shutil.ignore_patterns("__pycache__", "*.egg-info")


@pytest.mark.models
def test_a_prompt_that_asks_only_for_the_subject_fails_and_names_lost_facts():
    for folder in ("suites", "fixtures"):
        shutil.copytree(ROOT / folder, folder, ignore=LITTER)
    Path("suites/prompts/brief.j2").write_text(
        "{{ text }}\n\nName only the subject of the text above, in five words."
    )
    command = [sys.executable, "-m", "pytest", "suites/brief.suite.yaml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "FAIL brief::fact_recall" in done.stdout
    lost = [
        line.strip().removeprefix("lost: ") for line in done.stdout.splitlines() if "lost: " in line
    ]
    facts = Path("fixtures/passages.jsonl").read_text()
    assert len({line for line in lost if line.partition(" [")[0] in facts}) >= 6
    assert "Traceback" not in done.stdout


def test_the_wheel_holds_every_source_file_under_one_namespace():
    for folder in ("src", *PARTS):
        shutil.copytree(ROOT / folder, folder, symlinks=True, ignore=LITTER)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, file)
    wanted = {
        f"sumgate/{f.as_posix()}" for part in PARTS for f in Path(part).rglob("*") if f.is_file()
    }
    wanted |= {f.relative_to("src").as_posix() for f in Path("src").rglob("*") if f.is_file()}
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        check=True,
        capture_output=True,
    )
    names = zipfile.ZipFile(next(Path("dist").glob("*.whl"))).namelist()
    assert {name for name in names if ".dist-info/" not in name} == wanted
