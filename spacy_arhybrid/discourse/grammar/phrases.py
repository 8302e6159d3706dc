"""The parts of one noun phrase, in spaCy's English labels or in Universal Dependencies.

The discourse table knows where a mention starts and ends. Rewriting also needs what is inside the
few mentions that it copies, and reads that here, token by token.
"""

from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from spacy.lexeme import Lexeme
from spacy.tokens import Span, Token

from ...pronouns import PERSONAL_FORMS, REFLEXIVE_FORMS
from ..labels import get_label
from ..lexicon import COMMON_NAME_BIRTHS, NounClass, load_lexicon
from ..words import POSSESSIVE_MARKS
from .predicates import SUBJECTS, find_finite_verbs

# A longer phrase or list gives no short mention, so it is not read further.
MAX_PREMODIFIERS = 24
MAX_CONJUNCTS = 6

_PREPOSITIONAL = frozenset({"prep", "nmod"})
_RESTRICTING = _PREPOSITIONAL | {"relcl", "acl", "amod", "advcl", "ccomp"}
_NAME_PARTS = frozenset({"flat", "compound", "nummod", "dep", "nmod", "npadvmod", "appos"})
_ARGUMENTS = SUBJECTS | {"dobj", "aux", "auxpass", "ccomp", "xcomp"}
_NAME_TYPES = frozenset(
    "PERSON PER ORG GPE LOC FAC NORP LANGUAGE PRODUCT EVENT WORK_OF_ART LAW".split()
)


@dataclass(frozen=True)
class NounPhrase:
    """A noun phrase that is no coordination, as token positions in its Doc."""

    head: Token
    start: int
    # Past the head, and past the rest of its name: "Henry VIII", "Figure 3", "Acme, Inc."
    end: int
    # The prepositional phrase that comes next, whole.
    complement: Span | None
    appositive: Token | None
    # Whether anything after the head restricts it: "students who cheat".
    restricted: bool


def is_proper(token: Token) -> bool:
    return token.tag_ in ("NNP", "NNPS") or token.pos_ == "PROPN"


def is_pronoun(token: Token) -> bool:
    return token.lower_ in PERSONAL_FORMS and not token.tag_.startswith("NN")


def is_in_name(token: Token) -> bool:
    return is_proper(token) or token.ent_type_ in _NAME_TYPES


def is_date(token: Token) -> bool:
    return token.ent_type_ in ("DATE", "TIME")


def _get_lexicon_row(token: Token | Lexeme) -> int:
    return int(load_lexicon().rows(np.array([token.lower], dtype=np.uint64))[0])


def is_common_word(token: Token | Lexeme) -> bool:
    """Return whether the lexicon has `token` as a common noun, and not as a common first name."""
    lexicon, row = load_lexicon(), _get_lexicon_row(token)
    return bool(lexicon.noun_class[row] and lexicon.births[row] < COMMON_NAME_BIRTHS)


def is_person_noun(token: Token | Lexeme) -> bool:
    return bool(load_lexicon().noun_class[_get_lexicon_row(token)] == NounClass.PERSON)


def can_be_verb(token: Token) -> bool:
    return bool(load_lexicon().verb_class[_get_lexicon_row(token)])


def is_possessive_mark(token: Token) -> bool:
    return token.lower_ in POSSESSIVE_MARKS and (token.tag_ == "POS" or get_label(token) == "case")


def is_clause(head: Token) -> bool:
    return head.tag_.startswith("VB") and any(get_label(c) in _ARGUMENTS for c in head.children)


def is_peripheral(word: Token, head: Token) -> bool:
    """Return whether `word`, before `head`, only qualifies the phrase, as "even" or "about" do."""
    if word.tag_ in ("RB", "RBR", "JJR", "IN", "CC", "UH", "TO", "LS"):
        return get_label(word) in ("quantmod", "cc", "preconj", "case", "intj") or (
            get_label(word) != "amod" and (word.head == head or word.head.tag_ in ("CD", "DT"))
        )
    return False


def split_conjuncts(mention: Span, *, plural: bool) -> list[Span]:
    """Return the conjuncts of `mention`, or `[mention]` if it is no coordination.

    `plural` says that it is known to be one. Past `MAX_CONJUNCTS` members the result is empty.
    """
    heads = [mention.root]
    if plural and not heads[0].tag_.endswith("S") and _is_plain_list(mention):
        # Parsers take the start of "a cat, a dog and a hen" for an apposition.
        starts = [t.i for t in mention[1:] if _is_separator(t.nbor(-1)) and not _is_separator(t)]
    else:
        for head in islice(heads, MAX_CONJUNCTS):
            heads += [c for c in head.rights if get_label(c) == "conj" and c.i < mention.end]
        starts = sorted(head.left_edge.i for head in heads[1:])
    if len(starts) >= MAX_CONJUNCTS:
        return []
    doc, members = mention.doc, []
    for start, end in pairwise([mention.start, *starts, mention.end]):
        while end > start and _is_separator(doc[end - 1]):
            end -= 1
        members.append(doc[start:end])
    return [member for member in members if member]


def _is_separator(token: Token) -> bool:
    return token.lower_ in (",", "and")


def _is_plain_list(mention: Span) -> bool:
    """Return whether `mention` is "A, B and C", without the closing comma of an apposition."""
    if len(mention) > MAX_PREMODIFIERS or mention.doc[mention.end : mention.end + 1].text == ",":
        return False
    separators = [t.lower_ for t in mention if _is_separator(t)]
    return (
        separators[:1] + separators[-1:] == [",", "and"]
        and not any(t.tag_.startswith(("IN", "W", "VB", "-LRB-")) for t in mention)
        and all(t.nbor(-1).tag_ != "JJ" for t in mention[1:] if _is_separator(t))
    )


def parse_noun_phrase(mention: Span) -> NounPhrase | None:
    """Return the parts of `mention`, or None if more than `MAX_PREMODIFIERS` precede its head."""
    doc, head = mention.doc, mention.root
    if head.i - mention.start > MAX_PREMODIFIERS:
        return None
    end = head.i + 1
    while end < mention.end and _continues_name(doc[end], head):
        end += 1
    complement = appositive = None
    restricted = False
    for child in islice(head.rights, MAX_PREMODIFIERS):
        if child.i >= mention.end:
            break
        if is_possessive_mark(child) and child.i == end and get_label(head) != "poss":
            end += _is_possessive_name(head)
        if child.i < end:
            continue
        first = child.left_edge
        if get_label(child) == "appos":
            appositive = child if appositive is None else appositive
        elif get_label(child) in _RESTRICTING and not _follows_comma(first):
            restricted = True
            if get_label(child) in _PREPOSITIONAL and all(t.is_space for t in doc[end : first.i]):
                complement = doc[first.i : child.right_edge.i + 1]
    while end > head.i + 1 and (doc[end - 1].is_space or doc[end - 1].text in "-–/,&"):
        end -= 1
    return NounPhrase(head, mention.start, end, complement, appositive, restricted)


def _follows_comma(first: Token) -> bool:
    """Return whether a comma opens or precedes the phrase that starts at `first`."""
    return "," in (first.text, first.doc[max(first.i - 1, 0)].text)


def _continues_name(word: Token, head: Token) -> bool:
    if (
        word.is_bracket
        or word.is_quote
        or is_possessive_mark(word)
        or word.lower_ in REFLEXIVE_FORMS
    ):
        return False
    if word.ent_iob_ == "I" and head.ent_type_ in _NAME_TYPES:
        return word.text != "," or head.ent_type_ != "PERSON"
    is_attached = not word.nbor(-1).whitespace_
    if word.text in ("-", "/"):
        return is_attached and not word.whitespace_
    if word.is_punct or word.is_space:
        return False
    if is_attached:
        return True
    if word.head != head or get_label(word) not in _NAME_PARTS or word.n_lefts:
        return False
    # "my friend Sam" is an apposition; "the file notes.txt" and "room 12" are one name.
    return is_proper(head) or not is_proper(word) or not word.is_title


def _is_possessive_name(head: Token) -> bool:
    """Return whether a possessive `head` without a noun is itself a name: "McDonald's"."""
    return is_proper(head) and head.ent_type_ != "PERSON"


def infer_number_from_verb(head: Token) -> str | None:
    """Return "Sing" or "Plur" if `head` is the subject of a verb that is marked for number."""
    if get_label(head) not in SUBJECTS or any(get_label(c) == "conj" for c in head.rights):
        return None
    for verb in (find_finite_verbs(head) or [])[:1]:
        if verb.tag_ == "VBZ" or verb.lower_ == "was":
            return "Sing"
        if verb.tag_ == "VBP" or verb.lower_ == "were":
            return "Plur"
    return None


def find_quantifier(noun: Token) -> Token | None:
    """Return the word that `noun` is the "of" complement of: "each" in "each of the boys"."""
    parent = noun.head
    if get_label(noun) == "pobj" and parent.lower_ == "of":
        return parent.head
    if get_label(noun) == "nmod" and any(c.lower_ == "of" for c in noun.lefts):
        return parent
    return None


def is_floating(quantifier: Token) -> bool:
    """Return whether `quantifier` is separate from its noun, as in "they each took one"."""
    return get_label(quantifier) != "det" or quantifier.head.i < quantifier.i
