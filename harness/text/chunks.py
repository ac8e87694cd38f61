"""Cuts a text into pieces of a bounded number of tokens, at sentence ends where it can."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from sumgate.harness.text.sentences import Span, sentence_spans
from sumgate.harness.text.words import WORD

Counter = Callable[[str], int]


def _reach(fits: Callable[[int], bool], most: int, guess: int) -> int:
    """The greatest length up to `most` that fits. The cost depends on the answer, not on `most`."""
    low, high = 0, min(guess, most)
    while fits(high):
        if high == most:
            return most
        low, high = high, min(2 * high, most)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def chunk_spans(text: str, size: int, count: Counter, overlap: int = 0) -> list[Span]:
    """Spans of at most `size` tokens that cover all but white space, in order."""
    stop = len(text.rstrip())
    start = len(text) - len(text.lstrip())
    if len(text) < 20 * size and count(text[start:stop]) <= size:
        return [Span(start, stop)] if start < stop else []
    sentence_ends = [span.end for span in sentence_spans(text)]
    words = [word.span() for word in WORD.finditer(text)]
    word_starts, word_ends = [word[0] for word in words], [word[1] for word in words]

    def end_of(start: int, covered: int) -> int:
        def fits(length: int) -> bool:
            return count(text[start : start + length]) <= size

        end = start + max(1, _reach(fits, stop - start, 4 * size))
        for ends in (sentence_ends, word_ends):
            last = ends[bisect_right(ends, end) - 1]
            if max(covered, (start + end) // 2) < last <= end and fits(last - start):
                return last
        return end

    def start_after(chunk: Span) -> int:
        def fits(length: int) -> bool:
            return count(text[chunk.end - length : chunk.end]) <= overlap

        back = _reach(fits, (chunk.end - chunk.start) // 2, 4 * overlap) if overlap else 0
        following = bisect_left(word_starts, chunk.end - back)
        inside_word = not text[chunk.end].isspace() and (
            following == len(words) or word_starts[following] > chunk.end
        )
        return chunk.end if inside_word else word_starts[following]

    chunks: list[Span] = []
    while start < stop:
        chunks.append(Span(start, end_of(start, chunks[-1].end if chunks else 0)))
        start = stop if chunks[-1].end >= stop else start_after(chunks[-1])
    return chunks


def chunk_texts(text: str, size: int, count: Counter) -> list[str]:
    return [span.of(text) for span in chunk_spans(text, size, count)]
