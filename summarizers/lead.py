"""`lead`: the opening sentences, the usual baseline for news."""

from pydantic import Field, PositiveInt

from sumgate.harness.text.sentences import Span, sentence_spans, trim_to_words
from sumgate.harness.text.words import is_blank
from sumgate.summarizers.selection import Selection

_USUAL_SENTENCES = 3


class Lead(Selection):
    sentences: PositiveInt | None = Field(default=None, description="3, unless max_words is set.")
    max_words: PositiveInt | None = None

    def select(self, text: str) -> tuple[str, list[Span]]:
        spans = [span for span in sentence_spans(text) if not is_blank(span.of(text))]
        spans = spans[: self.sentences or (None if self.max_words else _USUAL_SENTENCES)]
        if not spans:
            return "", []
        start = spans[0].start
        opening = text[start : spans[-1].end]
        opening = trim_to_words(opening, self.max_words) if self.max_words else opening
        return opening, [Span(start, start + len(opening))]
