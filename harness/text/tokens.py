"""Token counts for models whose tokenizer is not at hand."""

import regex

# Roughly what a byte-level vocabulary makes of text, erring on the high side: a short word, a
# part of a long one, a digit, a mark, a line break, or a letter of another script.
_PIECE = regex.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|\n|\S")


def estimate_tokens(text: str) -> int:
    return len(_PIECE.findall(text))
