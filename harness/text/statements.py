"""The statements that a text makes: its sentences, without list marks and headings."""

import regex

from sumgate.harness.text.sentences import split_sentences
from sumgate.harness.text.words import count_words, is_blank

_LIST_MARK = regex.compile(
    r"^[^\S\n]*+(?:[-*•+]|(?:#++ |\*\*)?\d{1,2}[.)])[^\S\n]+", regex.MULTILINE
)
_HEADING = regex.compile(r"#+ .*|\*\*[^*.!?]+\*\*:?|.*:\**")
_PREAMBLE = regex.compile(
    r"[^:]{0,80}\b(?:here(?: is|'s| are)|summary)\b[^:]{0,120}:\**|\W*summary\b[^:.]*",
    regex.IGNORECASE,
)
_LONGEST_HEADING_WORDS = 5
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"})


def plain(text: str) -> str:
    """The text with straight quotation marks and single spaces, which changes no meaning."""
    return regex.sub(r"[^\S\n]+", " ", text.translate(_TYPOGRAPHY))


def without_list_marks(text: str) -> str:
    return _LIST_MARK.sub("\n", text)


def _only_frames(line: str) -> bool:
    """Whether it is a heading or an introduction. A long one, or one with a figure, is a claim."""
    if not _HEADING.fullmatch(line):
        return False
    words = without_list_marks(line).strip("\n#*: ")
    is_label = count_words(words) <= _LONGEST_HEADING_WORDS and not regex.search(r"\d", words)
    return is_label or bool(_PREAMBLE.fullmatch(line))


def _bare(sentence: str) -> str:
    return " ".join(sentence.replace("**", "").split()).lstrip("# ")


def split_statements(text: str) -> list[str]:
    lines = [line.strip() for line in plain(text).split("\n")]
    body = "\n".join("" if _only_frames(line) else line for line in lines)
    sentences = split_sentences(without_list_marks("\n".join(lines) if is_blank(body) else body))
    statements = [_bare(sentence) for sentence in sentences]
    items = {_bare(without_list_marks(line)) for line in lines if _LIST_MARK.match(line)}
    return [each for each in statements if count_words(each) > 1 or each in items] or statements
