"""Time and memory on a whole book, each case in a process of its own with an empty cache.

python benchmarks/long_texts.py [markov] [faithfulness] [kinds]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sumgate
from sumgate.harness.text.sentences import split_sentences, trim_to_words
from sumgate.harness.text.words import first_words

BOOK = (Path(__file__).parents[1] / "fixtures/books/the-secret-agent.txt").read_text()
KINDS = "stuff map map_reduce hierarchical refine extract_then_abstract cluster_sum markov_cluster"


def measured(label, name, content, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / name).write_text(content)
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "sumgate", arguments[0], name, *arguments[1:]],
            cwd=folder,
            env=os.environ | {"SUMGATE_CACHE": folder},
            stdout=subprocess.PIPE,
        )
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - started
    print(f"{label}: {seconds:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB", flush=True)
    return seconds, output


def markov():
    def summarize(words):
        text, options = first_words(BOOK, words), ("--kind", "markov_cluster")
        return measured(f"markov_cluster, {words:,} words", "book.txt", text, "summarize", *options)

    (tenth, first), (_, again), (whole, _) = map(summarize, (9000, 9000, 90_000))
    print(f"Ten times the text takes {whole / tenth:.1f} times as long, start-up included")
    print(f"The same seed gives the same summary: {first == again}")


def faithfulness():
    # Reworded a little, since a sentence that the book has word for word costs nothing to judge.
    sentences = [s for s in split_sentences(BOOK)[::40] if 12 < len(s.split()) < 25]
    summary = trim_to_words(" ".join(f"In the novel, {s}" for s in sentences), 300)
    row = json.dumps({"text": BOOK, "summary": summary})
    label = f"faithfulness of {len(summary.split())} words against the book"
    measured(label, "row.jsonl", row, "score", "-m", "faithfulness")


def kinds():
    """Real requests to a loopback server whose replies have the length that was asked for."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from sumgate.harness.text.tokens import estimate_tokens
    from support.servers import completion, running_server

    def reply(request):
        prompt = request["messages"][0]["content"]
        text = first_words(prompt, int(prompt.rpartition("at most ")[2].split()[0]))
        status, body = completion(text, prompt_tokens=estimate_tokens(prompt))
        body["usage"]["completion_tokens"] = estimate_tokens(text)
        return status, body

    with running_server(script=reply) as server, tempfile.TemporaryDirectory() as folder:
        os.environ["SUMGATE_CACHE"] = folder
        summarizer = {"kind": KINDS.split(), "model": server.model(context=8192), "max_words": 300}
        suite = {"documents": [{"id": "book", "text": BOOK}], "summarizers": {"": summarizer}}
        for result in sumgate.run(suite, out=folder).results:
            usage = result.usage
            print(
                f"{result.summarizer} {result.status}: {usage.calls} calls, {usage.tokens:,} tokens"
            )


if __name__ == "__main__":
    for case in sys.argv[1:] or ["markov", "faithfulness", "kinds"]:
        globals()[case]()
