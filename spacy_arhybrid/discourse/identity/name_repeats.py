"""Finds the earlier occurrence of each name, at any distance."""

from ...codes import build_lookup_mask
from ..labels import Entity
from ..mentions import Function
from ..roster import read_roster
from ..table import Discourse
from .attributes import IS_ATTRIBUTE
from .entities import Definiteness, classify_definiteness
from .proper_names import ProperName, read_proper_names

# "A Kickstarter" and "some Texans" are no repeats, nor are dates, currencies and nationalities.
_IS_UNIQUE = build_lookup_mask(Definiteness.BARE, Definiteness.THE)
_IS_INDIVIDUAL = build_lookup_mask(
    Entity.PERSON, Entity.ORGANISATION, Entity.COUNTRY, Entity.LOCATION, Entity.WORK
)


def find_repeated_names(discourse: Discourse) -> tuple[dict[int, int], dict[int, int]]:
    """Return, by mention row, a name's last occurrence; and a short name's last full form."""
    names, person_rows, _ = discourse.derive(read_proper_names)
    repeats: dict[int, int] = {}
    variants: dict[int, int] = {}
    if not names:
        return repeats, variants
    mentions, docs = discourse.mentions, discourse.mentions.doc.tolist()
    is_referring = _IS_UNIQUE[discourse.derive(classify_definiteness)]
    is_attribute = IS_ATTRIBUTE[mentions.function]
    is_referring &= ~is_attribute | (mentions.function == Function.APPOSITION)
    is_referring &= ~discourse.tokens.is_speaker[mentions.head]
    is_individual = _IS_INDIVIDUAL[discourse.tokens.entity_type[mentions.head]]
    is_individual |= (mentions.function == Function.SUBJECT) & ~discourse.agreement.is_plural
    # "Dunmore" stands for "Dunmore Systems", but "Boston" does not for "Boston College".
    tokens, first = discourse.tokens, discourse.names.first
    is_coined = (tokens.word[first] == 0) & (tokens.entity_type[first] == Entity.ORGANISATION)
    latest: dict[tuple[int, ProperName], int] = {}
    latest_by_word: dict[tuple[int, str], int] = {}
    for row, name in names.items():
        if not is_referring[row]:
            continue
        doc, is_person = docs[row], row in person_rows
        if (is_person or is_individual[row]) and not is_attribute[row]:
            if (doc, name) in latest:
                repeats[row] = latest[doc, name]
            elif len(name.words) == 1 and (doc, name.words[0]) in latest_by_word:
                variants[row] = latest_by_word[doc, name.words[0]]
        latest[doc, name] = row
        if is_person and len(name.words) > 1:
            latest_by_word[doc, name.words[-1]] = row
            if not name.title:
                latest_by_word[doc, name.words[0]] = row
        elif len(name.words) > 1 and is_coined[row]:
            latest_by_word[doc, name.words[0]] = row
    if tokens.turns.items:
        variants = _find_participant_labels(discourse) | variants
    return repeats, variants


def _find_participant_labels(discourse: Discourse) -> dict[int, int]:
    """Return, by mention row, the last label of the participant that a name refers to."""
    roster, variants = read_roster(discourse.tokens, discourse.mentions, discourse.names), {}
    latest_labels: dict[int, int] = {}
    for row in (roster.named >= 0).nonzero()[0].tolist():
        participant = int(roster.named[row])
        if roster.labeled[row] >= 0:
            latest_labels[participant] = row
        elif participant in latest_labels:
            variants[row] = latest_labels[participant]
    return variants
