import subprocess
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

import sumgate
from support.judging import honest
from support.threads import CLAIMS, ON_CLAIMS, PARAPHRASE, listed, suite_file


@contextmanager
def running_app(*arguments):
    command = [sys.executable, "-m", "sumgate", "review", *arguments, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            root, _, token = address.partition("/?token=")
            yield SimpleNamespace(address=address, root=root, token=token, process=process)
        finally:
            process.kill()


@pytest.fixture
def start():
    """Starts `sumgate review` as a process of its own."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(running_app(*arguments))


@pytest.fixture
def judge(serve):
    return serve(script=honest)


@pytest.fixture
def red(judge):
    """A suite that fails because the judge takes five true claims for errors."""
    settings = {"judge": judge.model(), "gate": ON_CLAIMS}
    sumgate.accept(suite_file(listed(CLAIMS), **settings))
    suite = suite_file(lambda n: listed([*CLAIMS, *[PARAPHRASE] * (n < 5)]), **settings)
    assert sumgate.run(suite).verdict == "fail"
    return suite
