"""Finds similar names that a text uses for different entities."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...arrays import Bools, Ints, build_mask
from ...codes import WordSet, build_lookup_mask
from ..labels import Dep, Tag
from ..lexicon import Gender
from ..mentions import Function, Person
from ..table import Discourse
from .attributes import find_attribute_owners
from .proper_names import ProperName, Title, read_proper_names

# A Doc's index and two of its names, in either order.
type NamePair = tuple[int, ProperName, ProperName]

_IS_OBJECT = build_lookup_mask(Function.OBJECT, Function.INDIRECT, Function.OBLIQUE)
_MAX_RELATIVE_COUNT = 8
_NAMING_VERBS = WordSet("call name")
_FIRM_NOUNS = WordSet("firm company business startup brand label studio agency bank shop")
_KIN_NOUNS = WordSet("mother father grandmother grandfather aunt uncle son daughter sister brother")
_AND = WordSet("and &")
# These verbs and prepositions equate their arguments.
_EQUATING_WORDS = WordSet("be become call name rename know mean stand spell pronounce as")


def find_distinct_names(discourse: Discourse) -> set[NamePair]:
    """Return the pairs of names that are two entities wherever their Doc uses them."""
    names, person_rows, place_rows = discourse.derive(read_proper_names)
    if len(set(names.values())) < 2:
        return set()
    docs = discourse.mentions.doc.tolist()
    rows, other_rows = _pair_disjoint_mentions(discourse)
    pairs = {
        (docs[row], names[row], names[other])
        for row, other in zip(rows.tolist(), other_rows.tolist(), strict=True)
    }
    pairs.update(_pair_relatives(discourse))
    used = {(docs[row], name): row for row, name in names.items()}
    places = {(docs[row], names[row]) for row in place_rows & names.keys()}
    firms = {(docs[row], names[row]) for row in _find_organizations(discourse) if row in names}
    # The names from which each name is distinct so far.
    others = defaultdict(list)
    for doc, first, second in pairs:
        others[doc, first].append(second)
        others[doc, second].append(first)
    for (doc, name), row in used.items():
        if len(name.words) < 2 or name.title:
            continue
        given, surname = ProperName(name.words[:1]), ProperName(name.words[-1:])
        if row in person_rows and (doc, name) not in firms:
            # Whoever is not "Tom" is not "Tom Penhale" either.
            relatives = (other for other in others[doc, given] if other.title)
            pairs.update((doc, name, other) for other in islice(relatives, _MAX_RELATIVE_COUNT))
            if (doc, surname) in firms:
                pairs.add((doc, name, surname))
        if row not in person_rows:
            # "Air Canada" is not "Canada".
            tails = (ProperName(name.words[index:]) for index in range(1, len(name.words)))
            pairs.update((doc, name, tail) for tail in tails if (doc, tail) in places)
        # A text that calls Lucy Tarrow "Lucy" means her mother by "Mrs. Tarrow".
        married = ProperName(name.words[-1:], Title.MARRIED, gender=Gender.FEMININE)
        is_married = (doc, married._replace(words=name.words)) in used
        if (doc, given) in used and (doc, married) in used and not is_married:
            pairs |= {(doc, name, married), (doc, given, married)}
    return pairs | {(doc, second, first) for doc, first, second in pairs}


def _pair_relatives(discourse: Discourse) -> Iterator[NamePair]:
    """Pair a name that "her mother" or the like introduces with the last one with its surname."""
    tokens, mentions = discourse.tokens, discourse.mentions
    owners = discourse.derive(find_attribute_owners)
    is_kin = _KIN_NOUNS.has(tokens.lower[mentions.head])
    is_kin &= tokens.get_child(Dep.POSS)[mentions.head] >= 0
    relatives = {*owners[is_kin].tolist(), *(is_kin[owners] & (owners >= 0)).nonzero()[0].tolist()}
    if not relatives:
        return
    seen, latest = set(), dict[tuple[int, str], ProperName]()
    for row, name in discourse.derive(read_proper_names).names.items():
        key = int(mentions.doc[row]), name.words[-1]
        if row in relatives and name.title and key in latest and (key, name) not in seen:
            yield key[0], name, latest[key]
        seen.add((key, name))
        if len(name.words) > 1:
            latest[key] = name


def _find_organizations(discourse: Discourse) -> list[int]:
    """Return rows such as "Vale" in "her firm Vale", "a firm called Vale", "Vale sold its shop"."""
    tokens, mentions = discourse.tokens, discourse.mentions
    is_noun = _FIRM_NOUNS.has(tokens.lower)
    before = tokens.get_neighbors(discourse.names.first, -1)
    is_skipped = _NAMING_VERBS.has(tokens.lemma[before]) | (tokens.tag[before] == Tag.COMMA)
    noun = np.where(is_skipped, tokens.get_neighbors(before, -1), before)
    is_named = is_noun[noun] & (noun < discourse.names.first)
    is_named &= (tokens.tag[before] != Tag.COMMA) | (tokens.head[mentions.head] == noun)
    is_its = (mentions.person == Person.IT) & mentions.is_possessive
    is_its &= tokens.dep[mentions.governor] == Dep.DOBJ
    return [*is_named.nonzero()[0].tolist(), *discourse.subject[is_its].tolist()]


def _pair_disjoint_mentions(discourse: Discourse) -> tuple[Ints, Ints]:
    """Pair each name with a name that is its clause's subject, its conjunct, or its container."""
    tokens, mentions = discourse.tokens, discourse.mentions
    name_rows = np.fromiter(discourse.derive(read_proper_names).names, np.intp)
    # The appended value is for the row -1.
    is_name: Bools = build_mask(len(mentions) + 1, name_rows)
    head, governor = mentions.head[name_rows], mentions.governor[name_rows]
    preposition = mentions.preposition[name_rows]

    is_object = _IS_OBJECT[mentions.function[name_rows]] & (governor == mentions.clause[name_rows])
    is_object &= ~_EQUATING_WORDS.has(tokens.lemma[governor])
    is_object &= ~_EQUATING_WORDS.has(tokens.lower[preposition]) | (preposition < 0)
    subject = np.where(is_object, discourse.subject[name_rows], -1)

    at_head = np.full(len(tokens), -1)
    at_head[head] = name_rows
    leader = tokens.first_conjunct[head]
    has_and = _AND.has(tokens.lower[tokens.get_child(Dep.CC)[tokens.head[head]]])
    conjunct = np.where((leader != head) & has_and, at_head[tokens.head[head]], -1)

    # "Marta Kestrel of Kestrel", and "Marta Kestrel, the founder of Kestrel".
    is_complement = (preposition >= 0) & ~_EQUATING_WORDS.has(tokens.lower[preposition])
    owner = np.where(tokens.dep[governor] == Dep.APPOS, tokens.head[governor], governor)
    container = np.where(is_complement, at_head[owner], -1)

    rows, other_rows = np.tile(name_rows, 3), np.concatenate([subject, conjunct, container])
    return rows[is_name[other_rows]], other_rows[is_name[other_rows]]
