"""The statements that a text makes: its sentences, without list marks and headings."""

import regex

from sumgate.harness.text.sentences import split_sentences
from sumgate.harness.text.words import count_words, is_blank

_LIST_MARK = regex.compile(r"^[^\S\n]*(?:[-*•]|\d{1,2}[.)])[^\S\n]+", regex.MULTILINE)
# A heading, or a line that only introduces the rest.
_FRAME = regex.compile(
    r"^[^\S\n]*(?:#+ [^.\n]*|(?i:here(?: is|'s|’s| are)\b.{0,150}|\W*(?:\w+ ){0,3}\w+\W*):\W*?)$",
    regex.MULTILINE,
)
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\u00a0": " "})


def plain(text: str) -> str:
    """The text with straight quotation marks and single spaces, which changes no meaning."""
    return regex.sub(r"[^\S\n]+", " ", text.translate(_TYPOGRAPHY))


def without_list_marks(text: str) -> str:
    return _LIST_MARK.sub("\n", text)


def split_statements(text: str) -> list[str]:
    body = _FRAME.sub("", plain(text))
    sentences = split_sentences(without_list_marks(plain(text) if is_blank(body) else body))
    statements = [" ".join(sentence.replace("**", "").split()) for sentence in sentences]
    return [statement for statement in statements if count_words(statement) > 1] or statements
