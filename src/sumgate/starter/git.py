"""Questions to git that may go unanswered."""

import os
import subprocess
from pathlib import Path


def ask_git(folder: Path, *arguments: str) -> str:
    """Empty if git is missing or refuses."""
    try:
        done = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True)
    except OSError:
        return ""
    return "" if done.returncode else os.fsdecode(done.stdout).strip()
