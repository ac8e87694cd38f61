"""What the speed benchmarks share: documents, a loopback server, and a process's costs."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SUMGATE = [sys.executable, "-m", "sumgate"]


@cache
def _sentences():
    from sumgate.harness.text.sentences import split_sentences

    book = (HERE.parent / "fixtures/books/the-secret-agent.txt").read_text()
    book = book.translate(str.maketrans("“”‘’—", "\"\"''-")).encode("ascii", "ignore").decode()
    return [" ".join(each.split()) for each in split_sentences(book) if each.endswith(".")]


def prose(words, dice):
    """Sentences of the bundled novel, drawn at random, so that no two texts are the same."""
    chosen = []
    while words > 0:
        chosen.append(dice.choice(_sentences()))
        words -= len(chosen[-1].split())
    return chosen


def documents(count):
    """About 400 words each, with five of its sentences as its facts and its reference."""
    dice = random.Random(0)
    for number in range(count):
        sentences = prose(400, dice)
        facts = dice.sample(sentences, 5)
        text, reference = " ".join(sentences), " ".join(facts)
        yield {"id": f"d{number}", "text": text, "reference": reference, "facts": facts}


def write_rows(path, rows):
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU, {self.megabytes:.0f} MB"


def measured(command, folder, exit_codes=(0,), **variables):
    """The whole process, with those that it waited for. A run has its own cache, in `folder`."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI", "SUMGATE"))}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment | variables, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        errors.seek(0)
        if os.waitstatus_to_exitcode(status) not in exit_codes:
            sys.exit(f"{command} failed:\n{output.read()[-2000:]}\n{errors.read()[-2000:]}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


class Server(NamedTuple):
    address: str

    @property
    def base_url(self):
        return f"{self.address}/v1"

    def stats(self):
        with urllib.request.urlopen(f"{self.address}/stats") as reply:
            return json.load(reply)


@contextmanager
def server(latency):
    command = [sys.executable, HERE / "loopback_server.py", "--latency", str(latency)]
    with subprocess.Popen([*command, "--max-seconds", "3600"], stdout=subprocess.PIPE) as process:
        try:
            yield Server(f"http://127.0.0.1:{int(process.stdout.readline())}")
        finally:
            process.kill()
