"""Words around a summary's content: preambles, sign-offs, citation marks and "the text says"."""

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex

_CITATION = lazy_regex(
    r"""\ ?(?: \[\^?(?:(?:source|doc(?:ument)?|ref|turn|line|msg|cite:)s?\ ?)?
                 \d{1,3}(?::\d\d){0,2}(?:\ ?[,;–-]\ ?\d{1,3}(?::\d\d){0,2})*\]
             | 【[^】\n]{0,30}\d[^】\n]{0,30}】
             | \((?:sources?|refs?|citation):[^()\n]{1,60}\)
             | (?<=[\p{L}%)][.,;!?]|\d[.;!?]|\p{L}{4})[⁰¹²³⁴-⁹]+ )""",
    regex.VERBOSE | regex.IGNORECASE,
)
_TEXT = r"""(?:the|this|that|your)\ (?:(?:provided|given|original|above|source|news)\ )?
    (?:text|passage|article|document|source|transcript|thread|conversation|excerpt|story|summary
       |dialogue|e-?mail|recording|information)(?:\ (?:provided|above))?"""
_REPORTING = lazy_regex(
    rf"""(?: (?:according\ to|based\ on|per|as\ (?:stated|noted|described)\ in|in)\ {_TEXT},
           | (?:(?:finally|also|additionally|furthermore),\ )?{_TEXT}\ (?:also\ |then\ |further\ )?
             (?:says|states|explains|notes|reports|mentions|indicates|describes|shows|highlights
                |adds|reveals|concludes|confirms|suggests|emphasi[sz]es)\ (?:that|how(?!\ to))
           | (?:in\ (?:summary|short|brief|conclusion)|to\ (?:sum\ up|summari[sz]e)|overall
                |additionally|furthermore|moreover|however|also|finally|lastly|meanwhile),
           | (?:sure|certainly|of\ course|absolutely|okay|ok)[,!] )\s+""",
    regex.VERBOSE | regex.IGNORECASE,
)
_DIGEST = r"""\b(?:summar\w+|overview|recap|rundown|breakdown|digest|synopsis|notes?|minutes|gist
    |points?|highlights?|takeaways?|insights?|version|details|facts|json|yaml|tl;?dr)\b"""
_PREAMBLE = lazy_regex(
    rf"""(?:sure(?:\ thing)?|certainly|of\ course|absolutely|okay|ok|alright|got\ it|no\ problem
            |hi(?:\ there)?|hello|great(?:\ question)?)\W*$
       | (?:here(?:\ is|'s|\ are|\ it\ is)|(?:below|the\ following)\ (?:is|are)
            |this\ is\ (?:a|my))\b.{{0,60}}?{_DIGEST}
       | here(?:\ is|'s|\ are|\ you\ go|\ it\ is)\b(?:\ (?:what|how)\b|\W*$)
       | (?:i|i'd|i'll|i'm|i've|let\ me|happy\ to|glad\ to)\b.{{0,50}}(?:{_DIGEST}|\bhelp\b)
       | thanks?\b.{{0,15}}\bfor\ (?:sharing|providing|sending)
       | {_TEXT}\ (?:mentions|covers|contains|makes)\ the\ following""",
    regex.VERBOSE | regex.IGNORECASE,
)
_SIGN_OFF = lazy_regex(
    rf"""\W*(?: (?:please\ |just\ )?(?:let\ me\ know|feel\ free|(?:don't|do\ not)\ hesitate)
       | (?:would|do)\ you\ (?:like|want|need) | (?:want|need)\ (?:me|any|more|a\b).*\?
       | (?:shall|should|can)\ i\b | (?:is\ there\ )?anything\ else
       | if\ you(?:'d|\ would)?\ (?:like|need|want|have\ (?:any|more|further))\b.*\b(?:me|i|ask)\b
       | (?:i\ )?hope\ (?:this|that|it) | (?:i'm\ |i\ am\ |i'd\ be\ )?(?:happy|glad)\ to
       | i\ can\ (?:also\ )?(?:expand|shorten|provide|add|make|turn|rewrite|go|give)
       | that(?:'s|\ is|\ covers)\ (?:all|everything|it|the\ gist)\W*$
       | have\ a\ (?:great|good|nice) | (?:thanks|thank\ you|cheers|(?:best|kind)\ regards)\W*$
       | (?:word\ count|words?)\W+\d+(?:\ words)?\W*$ | (?:about\ )?\d+\ words\W*$
       | end\ of\ {_DIGEST}
       | (?:note:\ )?(?:this|the)\ summary\ (?:is|was|covers|only|includes) )""",
    regex.VERBOSE | regex.IGNORECASE,
)
_TO_THE_READER = lazy_regex(
    r"""\b(?:i|me|my|please|here|let's|hope\w*|enjoy|below|above
           |(?:if|should|do|would)\ you|you(?:'d)?\ (?:want|need|like|prefer))\b | [?!]\W*$""",
    regex.VERBOSE | regex.IGNORECASE,
)


def addresses_the_reader(sentence: str) -> bool:
    """It may be chatter of a kind that no list has. Only its source can tell."""
    return not any(map(str.isdigit, sentence)) and _TO_THE_READER.search(sentence) is not None


def without_citations(text: str) -> str:
    return _CITATION.sub("", text)


def reporting_length(sentence: str) -> int:
    """The length of an opening that adds nothing, such as "The article says that "."""
    length = 0
    while match := _REPORTING.match(sentence, length):
        length = match.end()
    return length


def is_preamble(sentence: str) -> bool:
    return _PREAMBLE.match(sentence, reporting_length(sentence)) is not None


def is_sign_off(sentence: str) -> bool:
    return _SIGN_OFF.match(sentence) is not None
