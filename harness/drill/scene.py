"""One summary that is about to be changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from sumgate.harness.text.sentences import Span, ends_sentence, sentence_spans


@dataclass
class Scene:
    summary: str
    source: str
    other_sources: Sequence[str]
    random: Random
    main_point: Span | None = None
    """Where it has its first critical fact, if a judge has found one."""

    @cached_property
    def spans(self) -> list[Span]:
        return sentence_spans(self.summary)

    @property
    def sentences(self) -> list[str]:
        return [span.of(self.summary) for span in self.spans]

    def laid_out(self, sentences: Sequence[str]) -> str:
        """Other sentences in this summary's layout, so that a list stays a list."""
        spans = zip(self.spans, self.spans[1:], strict=False)
        gaps = [self.summary[one.end : following.start] for one, following in spans] or [" "]
        text = ""
        for number, sentence in enumerate(sentences):
            gap = gaps[min(number, len(gaps) - 1)]
            text += sentence + (gap if "\n" in gap or ends_sentence(sentence) else "\n\n")
        return text.rstrip()

    def replacing(self, start: int, end: int, text: str) -> str:
        return self.summary[:start] + text + self.summary[end:]
