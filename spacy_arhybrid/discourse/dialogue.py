"""A Doc's turns and fields, with the English that tells a speaker's label from a field's."""

import re
from functools import lru_cache, partial

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..pronouns import PERSONAL_FORMS
from ..structure.turns import Dialogue, LabelKind, find_dialogue
from .lexicon import COMMON_NAME_BIRTHS, Lexicon, NounClass, load_lexicon

_FIELDS = frozenset(
    """note nb warning caution danger tip hint important notice info error debug warn todo fixme
    update edit ps pps example summary abstract disclaimer reminder tl tldr subject re fwd fw from
    to cc bcc date sent time title name topic agenda action decision attendee participant present
    absent location source step pro con problem solution result reason status description context
    input output thought observation comment goal plan background conclusion usage see
    do don't""".split()
)
_ROLES = frozenset("question answer ai bot chatbot support court chair me all both".split())
_CLAUSE_WORDS = (PERSONAL_FORMS - {"me"}) | frozenset(
    """is are was were has have had says said asks asked replied answered writes wrote adds added
    told tells explains explained continued continues stated noted thinks follows""".split()
)
_WORD = re.compile(r"[^\W\d_]+(?:'t)?")
_MAX_ACRONYM_LENGTH = 4
# As in `Lexicon.births`: 100 births.
_MIN_RARE_NAME_BIRTHS = 2


def read_dialogue(doc: Doc, lexicon: Lexicon | None = None) -> Dialogue:
    """Return the turns and fields of `doc`, in character offsets. It needs no tags or parse."""
    return find_dialogue(doc, partial(_classify_label, lexicon or load_lexicon()))


@lru_cache(1024)
def _classify_label(lexicon: Lexicon, label: str) -> LabelKind:
    words = _WORD.findall(label.lower())
    # "IT Support" and "World War I" hold no pronoun.
    if (
        not words
        or label.startswith("I ")
        or any(w.lower() in _CLAUSE_WORDS for w in _WORD.findall(label) if not w.isupper())
    ):
        return LabelKind.CLAUSE
    hashes = np.array([get_string_id(word) for word in words], dtype=np.uint64)
    rows = lexicon.rows(hashes)
    if {words[-1], words[-1].removesuffix("s")} & _FIELDS:
        return LabelKind.FIELD
    births, noun_class = lexicon.births[rows], lexicon.noun_class[rows]
    is_singular = np.isin(lexicon.lemma[rows], [0, *hashes])
    is_role = (lexicon.person[rows] >= 2) & is_singular
    is_common = (noun_class > 0) | (lexicon.verb_class[rows] > 0)
    is_first_name = (births >= COMMON_NAME_BIRTHS) | (births > 0) & ~is_common
    is_capitalized = not label.split()[-1].islower() or (label.islower() and "-" not in label)
    if is_first_name[0] and is_capitalized:
        is_location = len(words) == 1 and lexicon.name_class[rows[0]] == NounClass.LOCATION
        return LabelKind.UNKNOWN if is_location else LabelKind.NAME
    if is_role[0] and len(words) > 1 and is_capitalized and not is_common[-1]:
        return LabelKind.NAME
    has_title = is_role[0] and label.split()[0].endswith(".")
    if is_role[-1] or has_title or words[-1] in _ROLES or (len(label) == 1 and label.isupper()):
        return LabelKind.ROLE
    # "Speaker A", but not "Patient history".
    if is_role[0] and len(words[-1]) == 1:
        return LabelKind.ROLE
    is_unknown = ~is_common & ((lexicon.vector[rows] == 0) | (births > 0))
    is_unknown |= (births >= _MIN_RARE_NAME_BIRTHS) & (len(words) == 1)
    is_unknown |= ~is_common & (lexicon.name_class[rows] == NounClass.PERSON)
    is_acronym = label.isupper() and len(label) <= _MAX_ACRONYM_LENGTH
    if is_unknown.any() and is_capitalized and not is_acronym:
        return LabelKind.UNKNOWN
    return LabelKind.WORD
