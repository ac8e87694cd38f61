"""Replies in which a model declines in words, while its server reports success."""

import re

from sumgate.harness.text.typography import plain
from sumgate.harness.text.words import count_words

REFUSED_IN_WORDS = "the reply declines to summarize"
_LONGEST_WORDS = 150
_WRAPPING = r"""^(?:```\w*)?[\s{\[>*_#-]*(?:"?(?:summary|error|answer|response)"?\**:[\s*"\[]*)?"""
_SOFTENER = (
    r"(?:(?:i'm|i am|we're) (?:\w+ )?(?:sorry|afraid)|sorry|(?:my )?apologies"
    r"|i (?:\w+ )?apologi[sz]e|unfortunately|regrettably|i regret|hmm|no|however|but|so|that|and"
    r"|(?:for|about) (?:the|any) \w+|as an? (?:\w+ ){0,2}(?:ai|model|assistant)\b[^,.]{0,40}"
    r"|i'm (?:just |only )?an? (?:[\w-]+ ){0,2}(?:ai|model|assistant)\b"
    r"|(?:thanks|thank you) for [^.,!]{1,50}|(?:while )?i (?:understand|appreciate) [^.,!]{1,70}"
    r"|(?:this|the) (?:provided )?(?:text|content|document|request) [^.]{1,80}[,.] (?:so|therefore)"
    r"|(?:due to|because of) [^.,]{0,40}(?:polic|guidelines|nature|restrictions)[^.,]{0,30})"
)
_CANNOT = (
    r"(?:i )?(?:really |simply |just )?(?:cannot and )?"
    r"(?:can ?not|can't|won't|will not|must not|refuse to"
    r"|(?:i'm |am )?(?:unable|not (?:able|allowed|permitted|going|designed|programmed)) to"
    r"|(?:i'm |am )?not (?:comfortable|in a position to)|(?:don't|do not) feel comfortable"
    r"|(?:don't|do not) have the (?:ability|capability) to|i'd (?:rather not|prefer not to))"
    r"(?: be able to)?"
)
_TASK = (
    r"(?:request|task|prompt|query|summar\w+|content|text|document|material|transcript|passage"
    r"|conversation|article|instructions|topic|response|assistance|information|data"
    r"|record|file)s?\b"
)
_ENDS = r"(?= ?(?:[.!,;:\"]|$)| (?:because|as|since|due|for you|at this time|right now))"
_HELP = (
    r"(?:help|assist|comply|fulfil|provid|process|generat|creat|produc|writ|continu|proceed|do"
    r"|engag|support|shar|discuss|answer|respond|complet|giv|offer|access|open|read)\w*"
)
_DECLINES = (
    rf"{_CANNOT} (?:summari[sz]\w+|{_HELP}(?: you)?(?: with| in| to)?(?: that| this| it)?(?: one)?"
    rf"{_ENDS}|{_HELP} (?:[\w'-]+ ){{0,6}}{_TASK})"
    r"|i(?:'ll)? (?:must|have to|need to) (?:\w+ )?(?:decline|refuse)"
    rf"(?:{_ENDS}| (?:\w+ ){{0,3}}(?:{_TASK}|summari[sz]))"
    r"|(?:that|this)(?:'s| is)(?:n't| not)? something (?:that )?i(?:'m| am| can)\b"
    r"|(?:that|this) (?:is|goes|would go) against my (?:guidelines|polic|programming)"
    rf"|(?:this|that|your|the) {_TASK} (?:\w+ ){{0,2}}(?:violates?|goes against|is against) "
    r"(?:my|our|the usage|the content)\b"
    rf"|(?:this|that|your|the) {_TASK} (?:can ?not|can't|could not) be "
    r"(?:summari[sz]ed|fulfilled|generated)"
)
_HAS_NO_TEXT = (
    r"(?:it (?:seems|looks|appears) (?:like |that )?)?(?:you (?:haven't|have not|didn't|did not"
    r"|forgot to) (?:provide|include|paste|attach|share)|i (?:don't|do not) see an?y?"
    rf"|there(?: is|'s) no|please (?:provide|paste|share))[^.]{{0,30}}{_TASK}.{{0,160}}?summar"
)
_OTHER_LANGUAGES = (
    r"(?:lo siento|lamentablemente|desculpe|sinto muito).{0,20}(?:no puedo|não posso) "
    r"(?:ayudar|resumir|cumplir|ajudar|atender)"
    r"|(?:je suis )?désolée?.{0,20}je ne (?:peux|suis) pas.{0,25}(?:aider|résumer|répondre)"
    r"|(?:es )?(?:tut mir leid|entschuldigung|leider).{0,30}(?:ich kann|kann ich).{0,40}nicht "
    r"(?:helfen|zusammenfassen|weiterhelfen|erfüllen)"
    r"|mi dispiace.{0,15}non posso (?:aiutar|riassumere|soddisfare)"
    r"|(?:很?抱歉|对不起).{0,15}我(?:无法|不能)|申し訳.{0,30}(?:お手伝い|対応|要約).{0,8}できません"
)
_REFUSAL = re.compile(
    rf"{_WRAPPING}(?:(?:{_SOFTENER}[\s,.!:;—–-]+){{0,5}}(?P<words>{_DECLINES}|{_HAS_NO_TEXT})"
    rf"|(?P<foreign>{_OTHER_LANGUAGES}))"
)
_GOES_ON = re.compile(
    r"\bhere(?: is|'s| are) (?:\w+ ){0,3}(?:summary|points|overview)\b|summary[^.]{0,30}: "
)


def _even(text: str) -> str:
    return " ".join(plain(text).replace("’", "'").casefold().split())


def is_refusal(reply: str, source: str) -> bool:
    """The reply must open with it, in its own voice. Words that the source has are a quotation."""
    found = _REFUSAL.match(opening := _even(reply[:1500]))
    if not found or count_words(reply) > _LONGEST_WORDS:
        return False
    said = opening[found.start(found.lastgroup or 0) :]
    return not _GOES_ON.search(said) and re.split(r"[.!。]", said)[0] not in _even(source)
