"""Just enough English to tell a sentence from a fragment, a task or a name."""

from functools import lru_cache

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.claims import vocabulary as words
from sumgate.harness.text.words import STOPWORDS

_WORD = lazy_regex(r"[\p{L}\d$€£][\w'’-]*")
NAME = r"\p{Lu}[\w'’-]*(?:\.?\ (?:(?:de|van|von|der|da|al)\ )*\p{Lu}[\w'’-]*|\ \d{1,2}\b){0,3}"
_NAMES = lazy_regex(rf"(@[\w.-]+|@?{NAME})(?:(?:, |,? and | & | ?/ ?)(?1))*(?: \([^()]{{1,30}}\))?")
_ADJECTIVES_IN_ED = {"need", "speed", "feed", "seed", "bed", "red", "hundred", "proceed", "exceed"}


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


def label_words(label: str) -> list[str]:
    """In lower case and in the singular."""
    joined = regex.sub(r"\b(follow|to)[ -](up|do)", r"\1\2", label.lower())
    return [
        word if word in words.LAYOUT_WORDS else word.removesuffix("s")
        for word in regex.findall(r"\w+", joined)
    ]


@lru_cache(maxsize=1024)
def is_layout(label: str) -> bool:
    known = words.LAYOUT_WORDS | words.ACTION_WORDS | words.DECISION_WORDS
    numbered = regex.sub(r"^\d\d?\b|\b\d\d?$", "", label)
    return bool(numbered.strip() or not label) and known.issuperset(label_words(numbered))


def _stems_of_present(word: str) -> set[str]:
    return {word[:-1], word.removesuffix("es"), word[:-3] + "y"} if word.endswith("s") else set()


def _is_past(word: str) -> bool:
    return word in words.IRREGULAR_PAST or (word.endswith("ed") and word not in _ADJECTIVES_IN_ED)


def _opens_object(word: str) -> bool:
    return word in words.DETERMINERS or word.startswith(("$", "€", "£"))


def verb_at(found: list[str]) -> int | None:
    """The place of the first word that can be the verb of a subject before it."""
    lower = [word.lower() for word in found]
    for at, word in enumerate(lower[1:], 1):
        before, after = lower[at - 1], "".join(lower[at + 1 : at + 2])
        if before in words.DETERMINERS - {"this", "both", "all"} or before in words.PREPOSITIONS:
            continue
        stems, is_name = _stems_of_present(word), found[at] == "May"
        has_object = _opens_object(after) or after in ("to", "that") or after[:1].isdigit()
        has_subject = lower[0] in words.DETERMINERS and not before.endswith("s")
        if (
            (word in words.AUXILIARIES and not is_name)
            or before in words.SUBJECT_PRONOUNS
            or _is_past(word)
            or stems & words.PLAIN_VERBS
            or (word in words.PLAIN_VERBS and before.endswith("s"))
            or (stems & words.VERBS and (has_object or has_subject))
            or (stems and has_subject and at == 2 and not after and word[-2:] not in ("ss", "us"))
        ):
            return at
    return None


def asserts(text: str) -> bool:
    """Whether it has a subject and a verb, as "Refund denied" has and "Pier repairs" has not."""
    found = words_of(text)
    if not found or found[0].lower() in ("what", "why", "how", "who", "when", "where"):
        return False
    lacks_subject = _is_past(found[0].lower()) or found[0].lower() in words.AUXILIARIES
    # "Proposed budget was cut" has one after all.
    return verb_at(found) in ((2,) if lacks_subject else range(len(found))) and not is_layout(text)


def is_task(text: str) -> bool:
    """Whether it opens with a bare verb, as "Send it" does and "Refund denied" does not."""
    found = words_of(regex.sub(r"^re-", "", text, flags=regex.IGNORECASE))
    first = found[0].lower().partition("-")[0] if found else ""
    if first in ("do", "don't", "never") or first in words.PLAIN_VERBS:
        return len(found) < 2 or found[1].lower() not in words.AUXILIARIES
    after = "".join(found[1:2]).lower()
    is_verb = _opens_object(after) or verb_at(found[:4]) is None
    return first in words.VERBS and after != "of" and is_verb


def is_names(text: str) -> bool:
    """Whether it can be one or more people or teams, such as "Ann and Dr. Roy"."""
    first = "".join(words_of(text)[:1]).lower()
    return bool(_NAMES.fullmatch(text)) and first not in STOPWORDS and not is_layout(text)


def capitalised(text: str) -> str:
    """Names such as "iPhone" keep their case."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def decapitalised(text: str) -> str:
    """Only where the first word is known not to be a name."""
    first = "".join(words_of(text)[:1]).lower().partition("-")[0]
    is_common = first in STOPWORDS or first in words.VERBS or first.endswith(("ing", "ed"))
    return text[:1].lower() + text[1:] if is_common and not text[:2].isupper() else text
