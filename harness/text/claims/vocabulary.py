"""The English words by which labels, tasks and clauses are told apart."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = _words(
    """am is are was were has have had do does did will would shall should can cannot could may
    might must isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't
    shouldn't can't couldn't"""
)
IRREGULAR_PAST = _words(
    """ate became began begun bought broke broken brought built came caught chose chosen dealt done
    drew driven drove fell fallen felt flew forgot fought found froze frozen gave given gone got
    grew grown heard held hid kept knew laid led left lent lost made meant met paid ran rang risen
    rose said sank sat saw seen sent shot shown shrank sold sought spent spoke stole stolen stood
    struck taken taught thought threw told took understood underwent went withdrew woke won wore
    written wrote"""
)
# These are seldom nouns, so "goes" or "approves" shows a clause wherever it stands.
PLAIN_VERBS = _words(
    """accept acknowledge add adjust admit adopt advise agree align allocate allow amend analyse
    analyze announce apologise apologize appear apply appoint approve argue arrange ask assess
    assign attach attend authorise authorize avoid become begin believe bring buy calculate cancel
    choose circulate clarify collect come communicate compare compile complain complete conclude
    configure confirm connect consider consult continue convert coordinate correct create decide
    define delete deliver deny depend deploy describe determine develop die disable discontinue
    discuss distribute earn eat enable encourage enforce enroll ensure enter escalate establish
    evaluate examine exist expand expect expire explain explore extend fail feel fill finalise
    finalize find follow forward gather generate get give go grow happen hear identify implement
    improve include inform initiate insist inspect install instruct integrate intend introduce
    investigate involve join keep know learn let lose lower maintain make manage meet mention
    migrate modify negotiate notify obtain occur organise organize owe pay perform persist postpone
    prefer prepare prescribe prevent prioritise prioritize proceed propose prove provide publish put
    quit reach read reassess receive recheck recommend reconcile redo reduce refer refuse reimburse
    reinstall reissue reject remain remind remove renew reopen replace reproduce require rerun
    reschedule resend resign resolve respond reveal restore resume retain retest retire revert
    revise revoke rewrite rotate say see seek seem select sell send settle shrink speak spend submit
    suggest summarise summarize suspend take teach tell terminate think translate treat try
    understand unlock upload validate verify waive want warn withdraw write"""
)
VERBS = PLAIN_VERBS | _words(
    """access address alert answer archive arrest audit back ban block book brief build call cap
    change charge chase check claim clean clear close collapse contact copy cost cover crash credit
    cut debug decline decrease delay demo design dispatch document double download draft draw drive
    drop edit email end estimate exchange export face fall file finish fix flag focus freeze fund
    grant handle help hire hit hold host ice import increase interview invite invoice issue launch
    lead leave limit list load lock log look loop mail map mark measure merge message monitor move
    need note offer onboard open order own pass patch pause phone pick pilot ping place plan post
    present print process promise pull purchase push quote raise rebuild record refill refresh
    refund register release repair repeat reply report request research reserve reset rest restart
    retry return reverse review rise roll run save scan schedule scope secure set share ship show
    sign skip sort split start state stay stop study supply support swap switch sync talk test text
    trace track train transfer trim turn update upgrade use visit vote wait walk watch wear win
    work"""
)
DETERMINERS = _words("a an the this these those his her its their our some all no both each")
SUBJECT_PRONOUNS = _words("i you he she it we they there")
PREPOSITIONS = _words(
    """about across after against at before between by during for from in into near of on onto over
    through to toward towards under until with within without"""
)

# A label made of these alone names a part of the summary, and says nothing about the source.
LAYOUT_WORDS = _words(
    """a abstract action additional analysis and answer article assessment attempt background body
    bottom brief bullet call chief comment complaint conclusion concise content context conversation
    core covered current data description detail discussed discussion document dr event exam
    examination executive fact final finding follow followup for gist happened headline highlight
    history hpi illness important include instruction impression info information insight
    introduction issue item key line made main meeting minutes more next note objective of other
    outcome output overall overview passage physical plan point present problem quick reason recap
    resolution response result review section short situation statement status step subject
    subjective summary synopsis system taken takeaway text the theme thread ticket title tl tldr
    topic transcript tried up update value was what"""
)
ACTION_WORDS = _words("action todo task step followup commitment assignment deliverable")
DECISION_WORDS = _words("decision decided agreed agreement")
OWNER_WORDS = _words("owner assignee assigned who responsible person party dri by")
TASK_WORDS = ACTION_WORDS | _words("what item description text title detail")
DUE_WORDS = _words("due deadline when date eta timeline timeframe")
NOT_BEGUN = _words("open pending todo new planned incomplete false")
NOTHING = _words("none n/a na nil null tbd tba unknown unassigned unspecified")
# And these add nothing even to a fragment.
EMPTY_LABEL_WORDS = _words(
    """and body bullet comment content core data description detail fact highlight info information
    include item key main note other output overview point summary takeaway text title tl dr tldr
    value"""
)
