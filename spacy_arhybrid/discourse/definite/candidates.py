"""Pairs each description, such as "the retailer", with the earlier entities that it may describe.

It reads a draft of the chains, so an entity's pronouns count toward its salience and its category.
"""

from dataclasses import dataclass

import numpy as np

from ...annotation import Annotation
from ...arrays import Bools, Columns, Floats, Ints, mark_run_starts, scatter
from ...codes import build_lookup_mask
from ..descriptions.features import (
    compute_head_vectors,
)
from ..identity.attributes import IS_ATTRIBUTE, find_attribute_owners
from ..identity.categories import (
    Category,
    classify_listed_nouns,
    classify_mentions,
    mark_ages,
    mark_proper_names,
)
from ..identity.entities import IS_DEFINITE, classify_definiteness
from ..identity.taxonomy import NounRelation, load_taxonomy
from ..lexicon import Gender
from ..mentions import Function, Kind, Person
from ..table import Discourse

_IS_OBJECT = build_lookup_mask(Function.OBJECT, Function.INDIRECT)
# A description looks back to this many mentions, and further back to this many names.
_MENTION_COUNT, _NAME_COUNT = 16, 12
NEAR_SENTENCE_COUNT = 2
_MIN_OPENING_LENGTH = 15
_GENDERED = 2


@dataclass(frozen=True, eq=False)
class DescriptionPairs(Columns):
    """One row for each description and entity, by description and then from near to far."""

    # Mention rows: the description; and the entity's latest mention, its latest name or noun, and
    # its first name or else that noun.
    anaphor: Ints
    latest: Ints
    antecedent: Ints
    main: Ints
    # The entity's `Category`, and whether it is the description's.
    category: Ints
    is_same_category: Bools
    # The closest of the entity's nouns and names, by `NounRelation` and by word vector.
    relation: Ints
    similarity: Floats
    is_near_subject: Bools

    def count_rivals(self, mask: Bools) -> Ints:
        """Count the other pairs of each pair's description that `mask` selects."""
        return np.bincount(self.anaphor, mask)[self.anaphor].astype(np.intp) - mask


def build_description_pairs(discourse: Discourse, draft: Annotation) -> DescriptionPairs | None:
    """Return the pairs of the descriptions that start a chain of `draft`, or None if none does."""
    mentions, rows = discourse.mentions, discourse.mentions.rows
    # In a Doc's first clause or two, a description is hardly ever anaphoric.
    first_rows = mentions.doc.searchsorted(mentions.doc)
    is_anaphor = mentions.sentence > mentions.sentence[first_rows]
    is_anaphor |= mentions.head - mentions.head[first_rows] >= _MIN_OPENING_LENGTH
    if is_anaphor.any():
        is_anaphor &= IS_DEFINITE[discourse.derive(classify_definiteness)]
        is_anaphor &= ~IS_ATTRIBUTE[mentions.function]
    if not is_anaphor.any():
        return None
    is_name, is_linked = discourse.derive(mark_proper_names), draft.antecedent_indices >= 0
    # In a new paragraph about another firm, "the company" is no repeat of the last one.
    paragraph = discourse.tokens.paragraph[mentions.head]
    is_repeat = paragraph > paragraph[draft.antecedent_indices]
    is_repeat &= ~is_name[draft.antecedent_indices]
    is_anaphor &= ~is_linked | (is_repeat & (discourse.derive(classify_listed_nouns) > 0))
    is_phrase = (mentions.kind <= Kind.NAME) | discourse.derive(mark_ages)
    owners = discourse.derive(find_attribute_owners)
    entity = draft.root_indices[np.where((owners >= 0) & (owners < rows), owners, rows)]
    is_anaphor &= is_phrase & ~is_name
    is_candidate = is_phrase | (mentions.kind == Kind.PRONOUN)
    blocks = (
        mentions.pair_with_nearest_earlier(is_anaphor, is_candidate, _MENTION_COUNT),
        mentions.pair_with_nearest_earlier(is_anaphor, is_name, _NAME_COUNT),
    )
    anaphor, candidate = map(np.concatenate, zip(*blocks, strict=True))
    if not len(anaphor):
        return None
    keys = anaphor * len(rows) + entity[candidate]
    order = keys.argsort(kind="stable")
    starts = mark_run_starts(keys[order]).nonzero()[0]
    latest, relation, similarity, is_near_subject, is_disjoint = (
        np.maximum.reduceat(column[order], starts)
        for column in (candidate, *_compare_mentions(discourse, anaphor, candidate))
    )
    anaphor = anaphor[order[starts]]

    is_antecedent = is_phrase & (entity == draft.root_indices)
    by_entity = entity.argsort(kind="stable")
    last_phrases = by_entity[np.maximum.accumulate(rows * is_antecedent[by_entity])]
    antecedent = scatter(len(rows), by_entity, last_phrases)[latest]
    name_rows = (is_name & is_antecedent).nonzero()[0][::-1]
    name = scatter(len(rows), entity[name_rows], name_rows, len(rows))[entity[latest]]
    is_named = name < anaphor
    main = np.where(is_named, name, antecedent)

    categories = discourse.derive(classify_mentions)
    own_category, category = categories[anaphor], categories[main]
    is_gendered = classify_entity_pronouns(discourse, entity)[entity[latest]] == _GENDERED
    category[is_named & is_gendered] = Category.PERSON
    is_same_category = category == own_category
    is_same_category |= is_named & (category == Category.UNKNOWN) & (own_category <= Category.WORK)
    # Recognizers often take a title for an organization.
    is_title = is_named & (category == Category.ORGANIZATION)
    is_title &= discourse.derive(classify_listed_nouns)[main] == Category.UNKNOWN
    is_same_category |= is_title & (own_category == Category.WORK)
    is_same_category |= (own_category == Category.LOCATION) & (category == Category.TERRITORY)

    gender, is_plural = discourse.agreement.gender, discourse.agreement.is_plural
    is_kept = is_antecedent[antecedent] & (entity[antecedent] == entity[latest])
    is_kept &= (entity[anaphor] != entity[latest]) & ~is_disjoint
    # In "The judge sentenced him", "him" is not the judge.
    is_object = _IS_OBJECT[mentions.function] & ~mentions.is_reflexive & (discourse.subject >= 0)
    objects = scatter(len(rows), discourse.subject[is_object], entity[is_object])
    is_kept &= (objects[anaphor] != entity[latest]) & ~discourse.tokens.is_speaker[
        mentions.head[main]
    ]
    is_kept &= gender[anaphor] * gender[main] != Gender.MASCULINE * Gender.FEMININE
    # A plural name may be one thing: "the Netherlands", "Corvid Labs".
    is_kept &= (is_plural[anaphor] == is_plural[main]) | (
        is_named & (category != Category.PERSON) & ~is_plural[anaphor]
    )
    is_kept &= is_same_category | (relation > 0) | (is_named & (own_category <= Category.WORK))
    opens_paragraph = mark_run_starts(paragraph)[main] & (paragraph[main] == paragraph[anaphor])
    is_kept &= ~is_linked[anaphor] | (is_named & opens_paragraph & is_near_subject)
    kept = is_kept.nonzero()[0]
    if not len(kept):
        return None
    return DescriptionPairs(
        *(anaphor, latest, antecedent, main, category, is_same_category),
        *(relation, similarity, is_near_subject),
    ).take(kept[np.lexsort((-latest[kept], anaphor[kept]))])


def _compare_mentions(
    discourse: Discourse, anaphor: Ints, candidate: Ints
) -> tuple[Ints, Floats, Bools, Bools]:
    """Return the pairs' `NounRelation`, similarity, near subjects, and syntactic disjointness."""
    tokens, mentions, taxonomy = discourse.tokens, discourse.mentions, load_taxonomy()
    lemma, is_name = tokens.lemma[mentions.head], discourse.derive(mark_proper_names)
    nouns = taxonomy.rows(lemma) * mentions.is_nominal
    relation = taxonomy.relate_nouns(nouns[anaphor], nouns[candidate], is_name[candidate])
    is_same_word = lemma[anaphor] == lemma[candidate]
    relation[is_same_word] = NounRelation.SAME_WORD
    # "Tom Lee, an *actor*", and "*actor* Tom Lee".
    is_stated = is_same_word & (discourse.derive(find_attribute_owners)[candidate] >= 0)
    titles = tokens.lemma[tokens.get_neighbors(discourse.names.given, -1)]
    is_stated |= is_name[candidate] & (lemma[anaphor] == titles[candidate])
    relation[is_stated] = NounRelation.ATTRIBUTE

    vectors = discourse.derive(compute_head_vectors)
    is_near = mentions.sentence[anaphor] - mentions.sentence[candidate] <= NEAR_SENTENCE_COUNT
    is_disjoint = (discourse.subject[anaphor] == candidate) & ~mentions.is_embedded[anaphor]
    is_disjoint |= mentions.last[candidate] >= mentions.first[anaphor]
    is_disjoint |= (mentions.governor[anaphor] == mentions.governor[candidate]) & (
        mentions.governor[anaphor] >= 0
    )
    return (
        relation,
        np.einsum("ij,ij->i", vectors[anaphor], vectors[candidate]),
        is_near & (mentions.function[candidate] == Function.SUBJECT),
        is_disjoint,
    )


def classify_entity_pronouns(discourse: Discourse, entity: Ints) -> Ints:
    """Return, by entity: 0 without pronouns, `_GENDERED` with "he" or "she", and otherwise 1."""
    pronouns = discourse.pronouns
    types = scatter(len(entity), entity[pronouns], 1, 0)
    types[entity[pronouns[discourse.mentions.person[pronouns] < Person.IT]]] = _GENDERED
    return types
