"""Finds the noun phrases and pronouns, with their spans and their role in the clause."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Ints, build_mask, expand_ranges, find_roots, scatter
from ..codes import HashIndex, WordSet, build_lookup_mask, build_lookup_table
from ..pronouns import PARTICIPANTS, POSSESSIVE_FORMS, REFLEXIVE_FORMS, THIRD_PERSON
from .labels import IS_NOUN, IS_PROPER, IS_PUNCTUATION, IS_VERB, Dep, Entity, Tag
from .spans import find_phrase_spans
from .tokens import Tokens


class Kind:
    """OTHER is a phrase without a noun: "two of them", "the poor"."""

    NOUN, NAME, COORDINATION, DEMONSTRATIVE, OTHER, PRONOUN, PARTICIPANT = range(7)


class Function:
    """A conjunct has the function of its coordination. A MODIFIER is a name before a noun."""

    SUBJECT, OBJECT, INDIRECT, OBLIQUE, POSSESSOR, PREDICATE, APPOSITION, MODIFIER, OTHER = range(9)


class Person:
    """The subject form of a personal pronoun."""

    NONE, HE, SHE, IT, THEY, I, WE, YOU = range(8)  # noqa: E741


# The forms of each `Person`, from HE on.
_PARADIGMS = (THIRD_PERSON | PARTICIPANTS).values()
FORMS = WordSet(" ".join(map(" ".join, _PARADIGMS)) + " this that these those")
_PERSONS = HashIndex({form: i for i, forms in enumerate(_PARADIGMS, 1) for form in forms})
_REFLEXIVES = WordSet(" ".join(REFLEXIVE_FORMS))
_POSSESSIVES = WordSet(" ".join(POSSESSIVE_FORMS))
_DEMONSTRATIVES = WordSet("this that these those")
_ALSO_NOUNS = WordSet("mine us i")
_FUNCTIONS = build_lookup_table(
    {
        Dep.NSUBJ: Function.SUBJECT,
        Dep.NSUBJPASS: Function.SUBJECT,
        Dep.EXPL: Function.SUBJECT,
        Dep.DOBJ: Function.OBJECT,
        Dep.DATIVE: Function.INDIRECT,
        Dep.POBJ: Function.OBLIQUE,
        Dep.POSS: Function.POSSESSOR,
        Dep.ATTR: Function.PREDICATE,
        Dep.OPRD: Function.PREDICATE,
        Dep.APPOS: Function.APPOSITION,
        Dep.COMPOUND: Function.MODIFIER,
        Dep.NMOD: Function.MODIFIER,
        Dep.AMOD: Function.MODIFIER,
    },
    Function.OTHER,
)
_IS_ARGUMENT = build_lookup_mask(Dep.NSUBJ, Dep.NSUBJPASS, Dep.DOBJ, Dep.POBJ, Dep.ATTR, Dep.POSS)
_CAN_STAND_ALONE = build_lookup_mask(Tag.DT, Tag.CD, Tag.JJ, Tag.PRP, Tag.VBG, Tag.VBN, Tag.OTHER)
_IS_PREPOSITION = build_lookup_mask(Dep.PREP, Dep.AGENT)
_SAME_PHRASE = build_lookup_mask(Dep.CONJ, Dep.APPOS)


@dataclass(frozen=True)
class ParsedMentions:
    """One row for each mention, in the order of their heads.

    A coordination shares the head of its first conjunct, and comes after its last one.
    Columns that hold rows use -1 for none.
    """

    doc: Ints
    sentence: Ints
    # Token rows. `position` is the head, or the head of a coordination's last conjunct.
    head: Ints
    position: Ints
    first: Ints
    last: Ints
    # Character offsets in the mention's own Doc.
    start: Ints
    end: Ints
    kind: Ints
    person: Ints
    # The number, from 1, of a pronoun or demonstrative in `FORMS`.
    form: Ints
    is_reflexive: Bools
    is_possessive: Bools
    function: Ints
    # Token rows: the word that the mention is an argument of (past a preposition), that
    # preposition, and the predicate of the mention's clause.
    governor: Ints
    preposition: Ints
    clause: Ints
    # The mention row of the smallest other phrase that holds this one, relative clauses included.
    container: Ints
    # Inside an adverbial clause or a prepositional phrase on a verb.
    is_adjunct: Bools
    # What "there is" introduces.
    is_existential: Bools

    def __len__(self) -> int:
        return len(self.doc)

    @cached_property
    def rows(self) -> Ints:
        return np.arange(len(self))

    @cached_property
    def is_embedded(self) -> Bools:
        return self.container >= 0

    @cached_property
    def is_nominal(self) -> Bools:
        """Whether the mention is anything but a personal pronoun."""
        return self.kind < Kind.PRONOUN

    def pair_with_nearest_earlier(
        self, anaphors: Bools, pool: Bools, count: int
    ) -> tuple[Ints, Ints]:
        """Pair each of `anaphors` with the last `count` of `pool` before it in its Doc."""
        anaphor, pool_rows = anaphors.nonzero()[0], pool.nonzero()[0]
        high = pool_rows.searchsorted(anaphor)
        low = np.maximum(high - count, self.doc[pool_rows].searchsorted(self.doc[anaphor]))
        pool_indices, owner = expand_ranges(low, high - low)
        return anaphor[owner], pool_rows[pool_indices]

    def map_heads_to_mentions(self, tokens: Tokens) -> Ints:
        """Return the row of the largest mention that each token heads. Index -1 gives -1."""
        return scatter(len(tokens) + 1, self.head, self.rows)


def find_mentions(tokens: Tokens, extra_heads: Ints | None = None) -> ParsedMentions:
    """Return the mentions of a batch of Docs, with one at each token row of `extra_heads`."""
    person = _find_persons(tokens)
    is_head = _mark_heads(tokens, person)
    if extra_heads is not None:
        is_head[extra_heads] = True
    singles = is_head.nonzero()[0]
    leader = tokens.first_conjunct
    conjuncts = singles[(leader[singles] != singles) & is_head[leader[singles]]]
    last_conjunct = scatter(len(tokens), leader[conjuncts], conjuncts)
    has_conjunction = build_mask(len(tokens), leader[tokens.get_child(Dep.CC) >= 0])
    leaders = (has_conjunction & (last_conjunct > tokens.rows)).nonzero()[0]

    position = np.concatenate([singles, last_conjunct[leaders]])
    order = position.argsort(kind="stable")
    head = np.concatenate([singles, leaders])[order]
    is_coordination = order >= len(singles)
    person = np.where(is_coordination, Person.NONE, person[head])
    first, last = find_phrase_spans(tokens, head, is_coordination, is_bare=person > 0)

    lower, tag = tokens.lower[head], tokens.tag[head]
    kind = np.where(IS_NOUN[tag], IS_PROPER[tag], Kind.OTHER)
    kind[_DEMONSTRATIVES.has(lower) & (first == last)] = Kind.DEMONSTRATIVE
    kind[person > 0] = Kind.PRONOUN
    kind[person >= Person.I] = Kind.PARTICIPANT
    kind[is_coordination] = Kind.COORDINATION

    # A conjunct of a verb or an adjective is no argument of what that word depends on.
    function_head = np.where(is_head[leader[head]], leader[head], head)
    dep, parent = tokens.dep[function_head], tokens.head[function_head]
    function = _FUNCTIONS[dep]
    is_oblique = dep == Dep.POBJ
    function[is_oblique & (tokens.dep[parent] == Dep.DATIVE)] = Function.INDIRECT
    function[(person > 0) & (function == Function.MODIFIER)] = Function.POSSESSOR
    governor = np.where(is_oblique, tokens.head[tokens.first_conjunct[parent]], parent)
    governor[parent == function_head] = -1

    rows, token_head = tokens.rows, tokens.head
    enclosing_head = find_roots(np.where(is_head, rows, token_head))
    outermost = find_roots(
        np.where(_SAME_PHRASE[tokens.dep] & is_head[token_head], token_head, rows)
    )[head]
    above = enclosing_head[token_head[outermost]]
    smallest = scatter(len(tokens), head[::-1], np.arange(len(head))[::-1])
    opens_adjunct = _IS_PREPOSITION[tokens.dep] & IS_VERB[tokens.tag[token_head]]
    opens_adjunct |= tokens.dep == Dep.ADVCL
    expletive = tokens.get_child(Dep.EXPL)[parent]
    return ParsedMentions(
        doc=tokens.doc[head],
        sentence=tokens.sentence[head],
        head=head,
        position=position[order],
        first=first,
        last=last,
        start=tokens.start[first],
        end=tokens.end[last],
        kind=kind,
        person=person,
        form=FORMS(lower) * ((person > 0) | (kind == Kind.DEMONSTRATIVE)),
        is_reflexive=_REFLEXIVES.has(lower) & (person > 0),
        is_possessive=(person > 0) & (_POSSESSIVES.has(lower) | (function == Function.POSSESSOR)),
        function=function,
        governor=governor,
        preposition=np.where(is_oblique, parent, -1),
        clause=tokens.clause[parent],
        container=np.where(above != outermost, smallest[above], -1),
        is_adjunct=opens_adjunct[find_roots(np.where(opens_adjunct, rows, token_head))[head]],
        is_existential=(expletive >= 0) & (tokens.tag[expletive] == Tag.EX) & ~is_oblique,
    )


def _find_persons(tokens: Tokens) -> Ints:
    """Return each token's `Person`. Forms decide, as taggers miss pronouns in unusual text."""
    person = _PERSONS(tokens.lower)
    pronoun_rows = person.nonzero()[0]
    is_noun = _ALSO_NOUNS.has(tokens.lower[pronoun_rows]) & (tokens.tag[pronoun_rows] != Tag.PRP)
    is_noun &= (tokens.tag[pronoun_rows] != Tag.DT) | (tokens.dep[pronoun_rows] == Dep.DET)
    # "IT" and "US" are acronyms, unless the words around them are in capitals too.
    lengths = tokens.end[pronoun_rows] - tokens.start[pronoun_rows]
    capitals = pronoun_rows[tokens.is_upper[pronoun_rows] & (lengths == 2)]
    if len(capitals):
        is_lowercase = ~tokens.is_upper & ~IS_PUNCTUATION[tokens.tag]
        lowercase_counts = np.bincount(tokens.sentence, is_lowercase)
        uppercase_counts = np.bincount(tokens.sentence, tokens.is_upper)
        in_lowercase_text = (lowercase_counts > uppercase_counts)[tokens.sentence[capitals]]
        can_be_acronym = (person[capitals] == Person.IT) | (person[capitals] == Person.WE)
        person[capitals[in_lowercase_text & can_be_acronym]] = Person.NONE
    person[pronoun_rows[is_noun]] = Person.NONE
    return person


def _mark_heads(tokens: Tokens, person: Ints) -> Bools:
    tag, token_head = tokens.tag, tokens.head
    is_modifier = (_FUNCTIONS[tokens.dep] == Function.MODIFIER) | (tokens.dep == Dep.CASE)
    is_head = IS_NOUN[tag] & ~is_modifier
    is_head |= _CAN_STAND_ALONE[tag] & _IS_ARGUMENT[tokens.dep[tokens.first_conjunct]]
    # A name that modifies a noun, as in "the Texas border", or a name of another kind.
    following = tokens.get_neighbors(tokens.rows, 1)
    ends_name = (
        ~IS_PROPER[tag[following]] & (tag[following] != Tag.PUNCT) & ~IS_PROPER[tag[token_head]]
    )
    ends_name |= tokens.opens_entity[following] & (tokens.entity_type != Entity.NONE)
    return is_head | (IS_PROPER[tag] & is_modifier & ends_name) | (person > 0)
