"""Time the offline generator: `python benchmarks/generator.py`.

The first row includes reading the domains. The grid must take under 10 seconds.
"""

import sys
import time

from sumgate.generators.design import Design
from sumgate.generators.offline import MAX_PARAGRAPHS, MAX_SENTENCES, generate_offline
from sumgate.generators.planting import plant
from sumgate.harness.records.documents import Document
from sumgate.harness.text.words import count_words

GRID_LIMIT_SECONDS = 10
LARGEST = Design(paragraphs=MAX_PARAGRAPHS, sentences=MAX_SENTENCES)


def report(name: str, start: float, documents: list[Document]) -> float:
    seconds = time.perf_counter() - start
    words = sum(count_words(document.text) for document in documents)
    print(f"{name:<28}{len(documents):>5} documents{words:>10,} words{seconds:>7.2f} s")
    return seconds


def main() -> int:
    grid = report("grid", time.perf_counter(), generate_offline(Design(grid=True)))
    report("grid, rotated", time.perf_counter(), generate_offline(Design(grid=True, rotate=True)))
    report("largest size", time.perf_counter(), largest := generate_offline(LARGEST))
    report("planting in the largest", time.perf_counter(), plant(largest, [0.1, 0.5, 0.9]))
    return int(grid >= GRID_LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
