"""Reads a summary into claims, which are the same for prose, Markdown, JSON and YAML."""

from itertools import dropwhile

from sumgate.harness.text.claims.clauses import with_antecedent
from sumgate.harness.text.claims.framing import is_preamble, is_sign_off
from sumgate.harness.text.claims.markup import read_outline
from sumgate.harness.text.claims.wording import Claim, claims_of
from sumgate.harness.text.remembering import remembered
from sumgate.harness.text.words import is_blank

__all__ = ["Claim", "read_claims"]
_PRONOUNS = ("he ", "she ", "they ", "his ", "her ", "their ", "its ")


@remembered
def read_claims(summary: str) -> tuple[Claim, ...]:
    found = [claim for claim in claims_of(read_outline(summary)) if not is_blank(claim.words)]
    found = list(dropwhile(lambda claim: is_preamble(claim.words), found))
    while found and (is_sign_off(found[-1].words) or is_sign_off(found[-1].text)):
        found.pop()
    for at, claim in enumerate(found):
        is_continued = at > 0 and found[at - 1].topic == claim.topic
        words = with_antecedent(claim.words, found[at - 1].words) if is_continued else claim.words
        # The first "they" under a heading is likely to mean the heading.
        needs_topic = not (is_continued or claim.label) and words.lower().startswith(_PRONOUNS)
        found[at] = claim._replace(words=words, label=claim.topic if needs_topic else claim.label)
    return tuple(found)
