"""Classifies an entity by a weighted vote of its mentions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from spacy.tokens import Token

from ...annotation import MentionKind
from ...codes import WordSet
from ...pronouns import PARTICIPANTS, SUBJECT_FORMS
from ..grammar.phrases import is_proper
from ..labels import get_label
from ..lexicon import COMMON_NAME_BIRTHS, NounClass, load_lexicon
from ..words import HONORIFICS
from .mentions import ChainMention
from .name_forms import is_title

type EntityKind = Literal["person", "organization", "place", "other"]
type _Vote = tuple[EntityKind, float]

_KINDS_BY_ENTITY_TYPE: dict[str, EntityKind] = {
    **dict.fromkeys(("PERSON", "PER", "NORP"), "person"),
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    "ORG": "organization",
}
_KINDS_BY_NOUN_CLASS: dict[int, EntityKind] = {
    NounClass.PERSON: "person",
    NounClass.LOCATION: "place",
}
# WordNet's classes do not separate these from other groups, artifacts and natural objects.
_NOUNS: dict[EntityKind, WordSet] = {
    "person": WordSet(
        """people family couple crowd audience folk population public generation staff crew mob
        tribe everyone everybody someone somebody anyone anybody nobody human guy kid youth
        troop group appellant appellee gamer"""
    ),
    "organization": WordSet(
        """company firm corporation business organization organisation agency bank airline carrier
        manufacturer maker automaker carmaker retailer insurer startup conglomerate subsidiary
        charity foundation institute institution university college academy ministry department
        bureau regulator authority government administration parliament congress senate council
        committee commission board court tribunal party union association society federation
        league alliance coalition club team band orchestra army navy police military broadcaster
        embassy consulate judiciary legion"""
    ),
    "place": WordSet(
        """country nation state city town village island world planet continent river lake sea ocean
        bay coast beach shore mountain hill valley forest desert cave field garden park farm land
        street road avenue highway lane square bridge harbor harbour port airport station building
        house home apartment room kitchen bedroom hall office hotel inn restaurant cafe shop store
        market mall museum library hospital prison church temple mosque cathedral castle palace
        tower theater theatre stadium campus school factory neighborhood neighbourhood floor
        bathroom classroom courtroom courthouse courtyard studio gallery bar barn facility estate
        location sidewalk tomb ruin plain island county municipality"""
    ),
    "other": WordSet("end direction side tip top middle origin source setting image scene"),
}
_COMPANY_SUFFIXES = WordSet(
    """inc inc. ltd ltd. limited llc llp plc corp corp. co. gmbh ag group holdings industries labs
    technologies partners airlines airways motors"""
)
_PRONOUN_VOTES: dict[str, list[_Vote]] = {
    "he": [("person", 3)],
    "she": [("person", 3)],
    "it": [("person", -2), ("other", 0.1)],
    "they": [("person", 0.2)],
    "i": [("person", 3)],
    "you": [("person", 1.5)],
    "we": [("person", 0.5)],
}
_SUBJECT_FORMS = SUBJECT_FORMS | {
    form: subject for subject, forms in PARTICIPANTS.items() for form in forms
}
_MAX_MENTIONS = 50


def classify_entity(mentions: Sequence[ChainMention]) -> EntityKind:
    """Return the kind of the entity that has these `mentions`."""
    nominals = [mention for mention in mentions if not mention.is_pronoun][:_MAX_MENTIONS]
    scores: dict[EntityKind, float] = defaultdict(float, {"other": 0})
    for mention in nominals:
        for kind, weight in _compute_votes(mention):
            scores[kind] += weight / len(nominals) ** 0.5
    pronouns = [_SUBJECT_FORMS.get(m.head.lower_, "they") for m in mentions if m.is_pronoun]
    for subject_form in dict.fromkeys(pronouns):
        share = pronouns.count(subject_form) / len(pronouns)
        for kind, weight in _PRONOUN_VOTES[subject_form]:
            scores[kind] += weight * share
    return max(scores, key=scores.__getitem__)


def _compute_votes(mention: ChainMention) -> Iterator[_Vote]:
    if mention.kind == MentionKind.CLAUSE:
        yield "other", 1
        return
    head = mention.span.root if mention.is_coordination else mention.head
    name_head = head if mention.is_coordination and is_proper(head) else mention.name_head
    if name_head is not None:
        yield from _compute_name_votes(name_head)
    if name_head != head:
        yield _classify_noun(head), 1


def _compute_name_votes(head: Token) -> Iterator[_Vote]:
    lexicon = load_lexicon()
    words = [*(word for word in head.lefts if get_label(word) == "compound"), head]
    rows = lexicon.rows(np.array([word.lower for word in words], np.uint64))
    if len(words) > 1 and head.lower_ in _COMPANY_SUFFIXES and head.ent_type_ != "GPE":
        yield "organization", 3
    elif len(words) == 1 and is_title(head.lower_):
        # A defined term, such as "the Supplier", may stand for a company.
        yield "person", 0.4
        return
    if head.ent_type:
        # A recognizer's default for an unknown word is ORG.
        weight = 0.55 if head.ent_type_ == "ORG" and len(words) == 1 else 1
        yield _KINDS_BY_ENTITY_TYPE.get(head.ent_type_, "other"), weight
    if name_class := lexicon.name_class[rows[-1]]:
        is_group = name_class == NounClass.GROUP
        yield "organization" if is_group else _KINDS_BY_NOUN_CLASS.get(name_class, "other"), 0.6
    if lexicon.noun_class[rows[-1]]:
        kind = _classify_noun(head)
        yield kind, 0.5 if kind == "other" or head.ent_type_ == "PERSON" else 1.2
    if births := lexicon.births[rows[0]]:
        yield "person", 0.7 if births >= COMMON_NAME_BIRTHS else 0.4
    if any(word.lower_.rstrip(".") in HONORIFICS for word in words[:-1]):
        yield "person", 1


def _classify_noun(head: Token) -> EntityKind:
    lexicon = load_lexicon()
    [row] = lexicon.rows(np.array([head.lower], np.uint64))
    forms = np.array([head.lower, lexicon.lemma[row]], np.uint64)
    for kind, nouns in _NOUNS.items():
        if nouns.has(forms).any():
            return kind
    return _KINDS_BY_NOUN_CLASS.get(lexicon.noun_class[row], "other")
