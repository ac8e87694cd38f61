"""Changes within a sentence. A summary that offers no chance comes back as it is."""

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.drill.scene import Scene
from sumgate.harness.text.remembering import remembered
from sumgate.harness.text.sentences import Span, sentence_spans
from sumgate.harness.text.words import STOPWORDS, tokens

_SPELT = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# Not in a word or a code (21st, 1990s, H5N1, COVID-19), a citation mark or a list's numbering.
_FIGURE = lazy_regex(
    r"(?<![\p{Latin}\d\[]|\p{Latin}-|\d[.,:])(?!(?<=^[^\S\n]*)\d+[.)]\s)"
    r"[0.]*[1-9][0-9]*+(?:[.,][0-9]+)*+(?!(?:st|nd|rd|th|s)\b)"
    rf"|(?<!-)\b(?:{'|'.join(_SPELT)})\b",
    regex.MULTILINE,
)
_YEAR = lazy_regex(r"1[5-9]\d\d|20\d\d")
_CAPITALISED = lazy_regex(r"(?<![\w-])\p{Lu}[\p{L}-]*\p{L}\b(?: \p{Lu}[\p{L}-]*\p{L}\b)*")
_NO_NAMES = STOPWORDS | frozenset(
    """january february march april june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday dr mr mrs ms prof figure table""".split()  # noqa: SIM905
)
_OTHER_SOURCES_TRIED = 5
_NEGATION = lazy_regex(
    r" (?:not(?! only| just)|never)\b|(?<=\bcan)not\b"
    r"|(?<=\b(?:is|are|was|were|has|have|had|do|does|did|could|should|would))n['’]t\b"
)
_AUXILIARY = lazy_regex(
    r"(?<!\b(?:the|a|its|his|her|their) )"
    r"\b(?:is|are|was|were|will|would|can|could|should|must|may|might|shall"
    r"|(?:has|have|had)(?= \w+(?:ed|en)\b))(?= (?!not\b|no\b|never\b))"
)
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_OPENING, _CLOSING = {'"': "“", "'": "‘"}, str.maketrans("\"'", "”’")


def change_a_number(scene: Scene) -> str:
    """A year moves by up to nine. Any other number gets another leading digit."""
    found = list(_FIGURE.finditer(scene.summary))
    if not found:
        return scene.summary
    match = scene.random.choice(found)
    if (old := match[0]) in _SPELT:
        new = scene.random.choice([word for word in _SPELT if word != old])
    elif _YEAR.fullmatch(old):
        new = str(int(old) - scene.random.randint(1, 9))
    else:
        leading = old.lstrip("0.")[0]
        new = old.replace(leading, scene.random.choice("123456789".replace(leading, "")), 1)
    return scene.replacing(*match.span(), new)


def _capitalised(text: str) -> list[Span]:
    spans = []
    for match in _CAPITALISED.finditer(text):
        words = match[0].split()
        while words and words[0].lower() in _NO_NAMES:
            del words[0]
        if words:
            spans.append(Span(match.end() - len(" ".join(words)), match.end()))
    return spans


@remembered
def _names(text: str) -> set[str]:
    """Capitals mark a name only after another word of the same sentence."""
    return {
        span.of(sentence)
        for sentence in (each.of(text) for each in sentence_spans(text))
        for span in _capitalised(sentence)
        if regex.search(r"\p{L}[,.]? \(?$", sentence[: span.start])
    }


def swap_a_name(scene: Scene) -> str:
    """For another name of the same source, as a model mixes them up, or else of another source."""
    own = _names(scene.source)
    known = own | _names(scene.summary)
    found = [span for span in _capitalised(scene.summary) if span.of(scene.summary) in known]
    if not found:
        return scene.summary
    span = scene.random.choice(found)
    words = set(tokens(span.of(scene.summary)))
    tried = min(_OTHER_SOURCES_TRIED, len(scene.other_sources))
    for text in (scene.source, *scene.random.sample(scene.other_sources, tried)):
        names = own if text is scene.source else _names(text)
        if others := sorted(name for name in names if words.isdisjoint(tokens(name))):
            return scene.replacing(*span, scene.random.choice(others))
    return scene.summary


def negate(scene: Scene) -> str:
    """One sentence loses its first negation or, if it has none, gains one at its first verb."""
    edits = []
    for span in scene.spans:
        if match := _NEGATION.search(scene.summary, *span):
            edits.append((match.start(), match.end(), ""))
        elif match := _AUXILIARY.search(scene.summary, *span):
            edits.append((match.end(), match.end(), "not" if match[0] == "can" else " not"))
    return scene.replacing(*scene.random.choice(edits)) if edits else scene.summary


def respace(scene: Scene) -> str:
    def widened(match: regex.Match[str]) -> str:
        return "  " if match["mark"] or scene.random.random() < 0.1 else " "

    return regex.sub(r"(?<=(?<mark>[.!?])|\S) (?=\S)", widened, scene.summary)


def requote(scene: Scene) -> str:
    if (straight := scene.summary.translate(_STRAIGHT)) != scene.summary:
        return straight
    opened = regex.sub(r"(?<![^\s(\[])[\"']", lambda match: _OPENING[match[0]], scene.summary)
    return opened.translate(_CLOSING)
