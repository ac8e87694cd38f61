"""Splits compound sentences and names their pronouns, where neither can change the meaning."""

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.claims import vocabulary
from sumgate.harness.text.claims.grammar import NAME, asserts, decapitalised, verb_at, words_of
from sumgate.harness.text.sentences import Span
from sumgate.harness.text.words import STOPWORDS

_JOINT = lazy_regex(r";\s+(?:(?:and|but|however,)\s+)?|(?<comma>,)?\s+(?:and|but|whereas)\s+")
# What follows one of these may all be reported, denied or conditional, the next clause too.
_SCOPE = lazy_regex(
    r"\b(?:that|if|unless|whether|when|once|until|because|since|which|who|after|before|how|why"
    r"|sa(?:y|ys|id|ying)|t(?:old|ells?)|(?:claim|alleg|argu|believ|warn|insist|think|stat|report"
    r"|explain|suggest|not|den)(?:e|s|es|ed|ies|ied)|thought|according)\b|[\"“(]",
    regex.IGNORECASE,
)
_REFERS_BACK = lazy_regex(r"\b(?:it|them|this|that|so|one|too|instead)\W*$")
_SHORTEST_CLAUSE_WORDS, _LONGEST_SUBJECT_WORDS = 3, 4
_LONGEST_COMPOUND = 1000
_PRONOUN = lazy_regex(r"(?:(?<one>he|she)|they|(?<owns>(?<one>his|her)|their)) (?=\w)", regex.I)
_PERSON = lazy_regex(rf"(?<!\b(?:in|at|on|from|by|of|the|near|since|until|a|an) )\b{NAME}")
_ROLES = lazy_regex(
    r"\b(?:customer|client|caller|user|agent|patient|doctor|manager|wife|husband|mother|father"
    r"|son|daughter|sister|brother|friend|man|woman|boy|girl)\b(?!'s)",
    regex.IGNORECASE,
)


def _opens_clause(text: str, *, surely: bool) -> bool:
    """Unless a semicolon or a comma makes it likely, only a name with an auxiliary will do."""
    found = words_of(text)[: _LONGEST_SUBJECT_WORDS + 2]
    at = verb_at(found)
    if at is None or at > _LONGEST_SUBJECT_WORDS or "," in text[: text.find(found[at])]:
        return False
    if not surely:
        return found[0].istitle() and found[at] == "will"
    return found[0][0].isupper() or found[0] in vocabulary.DETERMINERS | {"he", "she", "they"}


def clause_spans(sentence: str) -> list[Span]:
    spans, start = [], 0
    for joint in _JOINT.finditer(sentence) if len(sentence) < _LONGEST_COMPOUND else ():
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        is_semicolon = joint[0].startswith(";")
        is_enclosed = left.count("(") > left.count(")") or left.count('"') % 2
        # In "Ann, Bob, and Cy left" and "met Ann and Bob will", the "and" may join a list.
        is_open = "," in left or _SCOPE.search(left) or left.rpartition(" ")[2].istitle()
        if (
            min(len(words_of(left)), len(words_of(right))) >= _SHORTEST_CLAUSE_WORDS
            and not (is_enclosed or (is_open and not is_semicolon))
            and asserts(left)
            and not _REFERS_BACK.search(right)
            and _opens_clause(right, surely=is_semicolon or bool(joint["comma"]))
        ):
            spans.append(Span(start, joint.start()))
            start = joint.end()
    return [*spans, Span(start, len(sentence))]


def _antecedent(earlier: str, *, is_one: bool) -> str | None:
    """The subject of the claim before, if nobody else in it could be meant."""
    found = words_of(earlier)
    at = verb_at(found)
    if at is None or at > _LONGEST_SUBJECT_WORDS + 1 or found[0].lower() in STOPWORDS - {"the"}:
        return None
    verb = regex.search(
        rf"(?: (?:also|then|still|later|\w+ly))? {regex.escape(found[at])}\b", earlier
    )
    if not verb or regex.search(r"[,:(]|'s\b", subject := earlier[: verb.start()]):
        return None
    rest, is_role = earlier[verb.start() :], bool(_ROLES.fullmatch(subject.removeprefix("The ")))
    if regex.fullmatch(rf"{NAME} and {NAME}", subject):
        return None if is_one else subject
    if _PERSON.search(rest) or _ROLES.search(rest):
        return None
    if is_one:
        return subject if is_role or regex.fullmatch(NAME, subject.removeprefix("The ")) else None
    has_other_plural = any(w.endswith("s") and w not in STOPWORDS for w in found[at + 1 :])
    is_plural = subject.endswith("s") and not regex.fullmatch(NAME, subject)
    return subject if (is_role or is_plural) and not has_other_plural else None


def with_antecedent(claim: str, earlier: str) -> str:
    """ "She left" after "Ann won the race" is "Ann left"."""
    pronoun = _PRONOUN.match(claim)
    if not pronoun or not (subject := _antecedent(earlier, is_one=bool(pronoun["one"]))):
        return claim
    subject = subject if claim[0].isupper() else decapitalised(subject)
    mark = ("'" if subject.endswith("s") else "'s") if pronoun["owns"] else ""
    return f"{subject}{mark} {claim[pronoun.end() :]}"
