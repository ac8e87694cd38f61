"""Token counts for models whose tokenizer is not at hand."""

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex

# Roughly what a byte-level vocabulary makes of text, erring on the high side: a short word, a
# part of a long one, a digit, a mark, a line break, or a letter of another script.
_PIECE = lazy_regex(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|\n|\S")


def estimate_tokens(text: str) -> int:
    return len(_PIECE.findall(text))


_HAN, _UNSPACED = r"\p{Han}", r"\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# What no tokenizer joins: words, three digits, and the marks that end a word or part two figures.
_APART = lazy_regex(
    rf"(?V1)[\p{{L}}--[{_HAN}{_UNSPACED}]][[\p{{L}}\p{{M}}'’_]--[{_HAN}{_UNSPACED}]]*|\d{{1,3}}"
    r"|(?<=[\p{L}\d])[\p{P}\p{S}]++(?!\p{L})"
)
# A margin below what the most compact vocabularies need.
_TOKENS_A_CHARACTER = {regex.compile(_HAN): 0.45, regex.compile(f"[{_UNSPACED}]"): 0.15}


def fewest_tokens(text: str) -> int:
    """No usual tokenizer makes fewer of it, in any script."""
    scripts = () if text.isascii() else _TOKENS_A_CHARACTER.items()
    return len(_APART.findall(text)) + int(sum(len(s.findall(text)) * n for s, n in scripts))
