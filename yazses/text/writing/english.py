"""The small words of English, by which the rules tell a sentence from code that is read aloud."""


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = words("a an the")
DETERMINERS = ARTICLES | words(
    "this that these those my our your his her its their each every any some no another either both"
)
SUBJECTS = words(
    "i we they he she i'm i've i'll i'd we're we've we'll we'd they're they've they'll he's she's "
    "you're you've you'll you'd it's it'll that's there's what's let's"
)
PRONOUNS = SUBJECTS | words("you it me us them him there something anything everything nothing")
PREPOSITIONS = words(
    "about above across after against around as at before behind below between by during for from "
    "in inside into like of off on onto out over per than through to under until up via with "
    "within without"
)
AUXILIARIES = words(
    "am is are was were be been being has have had do does did can could will would shall should "
    "may might must isn't aren't wasn't weren't hasn't haven't don't doesn't didn't can't cannot "
    "couldn't won't wouldn't shouldn't"
)
SUBORDINATORS = words("if when whenever once while because although unless since whether where")
CONJUNCTIONS = SUBORDINATORS | words("and or but so then nor")
QUESTION_WORDS = words("what which who whom whose when where why how")
ADVERBS = words(
    "not never always also just only even still too again here now instead please everywhere "
    "anywhere throughout already very really maybe consistently"
)
SMALL_WORDS = (
    DETERMINERS | PRONOUNS | PREPOSITIONS | AUXILIARIES | CONJUNCTIONS | QUESTION_WORDS | ADVERBS
)

VERBS = words(
    "add apply build calculate cancel compute connect convert create decode delete disable emit "
    "enable encode ensure extract fetch find format generate get handle has init initialize insert "
    "is load make merge normalize on parse process publish read refresh register remove render "
    "reset resolve retry run sanitize save send serialize set should submit sync to toggle update "
    "use validate verify write"
)
"""Functions' names start with these, and noun phrases seldom do."""

_TO_TEN = "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
COUNTING_WORDS = {word: str(count) for count, word in enumerate(_TO_TEN, 1)}


def is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))
