"""Which case "her" has: "lost her key" is a possessive, "lent her a key" is none."""

from spacy.tokens import Token

from .phrases import is_person_noun, is_proper
from .predicates import find_subject, has_recipient, is_possessor

NEVER_POSSESSED = frozenset(
    """a an the this that these those some any my your his her its our their and or but to of in on
    at for with from by as if so when because since after before without now""".split()
)
# Verbs after which "her money" or "her sleep" can be two phrases.
_TWO_COMPLEMENTS = frozenset(
    """give gives gave given giving lend lends lent lending send sends sent sending offer offers
    offered offering owe owes owed owing hand hands handed handing bring brings brought bringing buy
    buys bought buying teach teaches taught teaching show shows showed shown showing pay pays paid
    paying sell sells sold selling promise promises promised wish wishes wished cost costs deny
    denies denied tell tells told telling make makes made making help helps helped helping let lets
    letting bid bade serve serves served serving pour pours poured cook cooks cooked bake bakes
    baked fetch fetches fetched feed feeds fed feeding loan loans loaned grant grants granted award
    awards awarded mail mailed email emailed charge charged prescribe prescribed""".split()
)
# These mostly take one object, and so are in doubt only before a thing that is often given.
_SOMETIMES_TWO = frozenset(
    """get gets got getting find finds found leave leaves left save saves saved order orders ordered
    pass passes passed write writes wrote written read reads ask asks asked throw threw earn earned
    cause causes caused allow allowed refuse refused spare spared""".split()
)
# Without an article, only a plural or a mass noun is a phrase of its own.
_GIVEN = frozenset(
    """money cash change credit rent coffee tea water wine beer milk juice soup food bread cake
    chocolate sugar breakfast lunch dinner supper medicine advice help support information news
    feedback permission access time space work trouble pain luck love hope comfort joy attention
    respect jewellery jewelry music piano maths math history english french spanish flowers letters
    stories questions presents gifts tickets""".split()
)
# "Made her captain" may say what she became.
_APPOINTING = frozenset("make makes made making name named appoint appointed elect elected".split())
_ESCORTING = frozenset(
    """take takes took taken taking drive drives drove driven driving walk walks walked bring brings
    brought send sends sent follow followed call calls called pay pays paid welcome welcomed want
    wants wanted carry carried hold held""".split()
)


def is_possessive_her(her: Token, referent: Token) -> bool | None:
    """Return whether `her` is a possessive, or None if it is ambiguous."""
    after = next((t for t in her.doc[her.i + 1 : her.i + 3] if not t.is_space), None)
    if after is None or after.text in ".,;:!?)":
        return False
    if after.lower_ in NEVER_POSSESSED and after.whitespace_:
        return False
    if after.lower_ == "own":
        return True
    possessive = is_possessor(her)
    if possessive != (her.tag_ == "PRP$"):
        return False if after.tag_ == "RB" and not possessive else None
    if not possessive:
        return False
    verb = next((t for t in reversed(her.doc[max(her.i - 2, 0) : her.i]) if not t.is_space), her)
    noun = her.head
    # "Home" and "back" are adverbs too: "drove her home".
    if verb.tag_.startswith("VB") and after.lower_ in ("home", "back"):
        return (_is_subject(referent, verb) and verb.lower_ not in _ESCORTING) or None
    if verb.lower_ in _APPOINTING and is_person_noun(noun):
        return None
    is_given = noun.lower_ in _GIVEN
    if verb.lower_ in _TWO_COMPLEMENTS or (is_given and verb.lower_ in _SOMETIMES_TWO):
        if has_recipient(verb) or is_person_noun(noun):
            return True
        is_counted = noun.tag_ == "NN" and not is_given
        return (is_counted and _is_subject(referent, verb)) or None
    return True


def _is_subject(referent: Token, verb: Token) -> bool:
    """Return whether `referent` is the subject of `verb` and is known to be feminine."""
    subject = find_subject(verb)
    if subject is None:
        return False
    return subject.lower_ == "she" or (is_proper(subject) and subject.lower_ == referent.lower_)
