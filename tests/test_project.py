"""The bundled suite, as a newcomer meets it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.samples import ROOT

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
