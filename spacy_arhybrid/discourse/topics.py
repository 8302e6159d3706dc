"""The topic that a heading or a record's field sets for the pronouns after it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, build_mask, mark_run_starts, scatter
from ..codes import WordSet
from .agreement import IT, THEY, Animacy
from .groups import mark_conjuncts
from .labels import IS_PUNCTUATION, Dep, Entity
from .lexicon import NounClass
from .mentions import Function, Kind
from .table import Discourse
from .word_classes import IS_CONCRETE

# The probability that a pronoun which refers to nothing in its own section refers to the topic:
# if a name sets it, if a common noun does, and if a subheading such as "Career" has come between.
_NAME_SHARE, _NOUN_SHARE, _SUBHEADING_FACTOR = 0.95, 0.8, 0.8
# The factor on it after a section's first paragraph, unless no more than a list item came first.
_LATER_PARAGRAPH_FACTOR, _MAX_PREAMBLE_TOKENS = 0.3, 25
# After this many sentences of a section, recency is the better evidence.
_MAX_SENTENCE_DISTANCE = 4
# The least `Lexicon.births` with which a word alone is taken for a first name.
_MIN_LONE_NAME_BIRTHS = 3
# Concrete nouns that, as a heading, name one aspect of the document's topic.
_ASPECTS = WordSet(
    """appendix architecture background configuration design equipment facility framework hardware
    history infrastructure installation interior layout platform setup structure transport
    transportation work"""
)
# The last word of a field's label: whom or what the record is about, and who else takes part.
_TOPIC_LABELS = WordSet("name patient client customer candidate applicant employee student product")
_OTHER_LABELS = WordSet(
    "from to cc bcc by author attending doctor physician provider reviewer interviewer attendees"
)


class Topics(NamedTuple):
    """One row for each of `Discourse.pronouns`."""

    # The topic's mention row, or -1, and the probability described at `_NAME_SHARE`.
    mention: Ints
    share: Floats
    # The first token row of the pronoun's section or field, after its heading or label.
    section_start: Ints


class _Sections(NamedTuple):
    """One row for each heading or field, in text order."""

    start: Ints
    body_start: Ints
    # The mention row of the topic that it sets, or -1, and whether later sections inherit that.
    topic: Ints
    is_inherited: Bools


def find_topics(discourse: Discourse) -> Topics | None:
    """Return the topic of each pronoun that agrees with it; None without headings and fields."""
    tokens, topics = discourse.tokens, None
    if tokens.in_heading.any():
        topics = _assign_topics(discourse, _read_headings(discourse), _SUBHEADING_FACTOR)
    if tokens.turns.dialogues and tokens.is_field.any():
        by_field = _assign_topics(discourse, _read_fields(discourse), 1)
        if topics is None:
            return by_field
        is_nearer = by_field.mention > topics.mention
        mention, share, start = (
            np.where(is_nearer, *c) for c in zip(by_field, topics, strict=True)
        )
        return Topics(mention, share, start)
    return topics


def _assign_topics(discourse: Discourse, sections: _Sections, inherited_factor: float) -> Topics:
    """Give each pronoun the latest topic. A section that sets none inherits it."""
    tokens, mentions, pronouns = discourse.tokens, discourse.mentions, discourse.pronouns
    head, person = mentions.head[pronouns], mentions.person[pronouns]
    section = sections.start.searchsorted(head, side="right") - 1
    inherited = np.maximum.accumulate(np.where(sections.is_inherited, sections.topic, -1))
    topic = np.where(sections.topic >= 0, sections.topic, inherited)[section]
    body_start = np.minimum(sections.body_start[section], head)
    is_valid = (section >= 0) & (topic >= 0) & (topic < pronouns) & ~tokens.in_heading[head]
    is_valid &= mentions.doc[topic] == mentions.doc[pronouns]
    is_valid &= tokens.sentence[head] - tokens.sentence[body_start] < _MAX_SENTENCE_DISTANCE
    is_valid &= (discourse.derive(_compute_topic_pronouns)[topic] >> person) & 1 > 0
    share = np.where(mentions.kind[topic] == Kind.NAME, _NAME_SHARE, _NOUN_SHARE)
    share *= np.where(sections.topic[section] == topic, 1, inherited_factor)
    is_later = tokens.paragraph[head] != tokens.paragraph[body_start]
    share[is_later & (head - body_start > _MAX_PREAMBLE_TOKENS)] *= _LATER_PARAGRAPH_FACTOR
    return Topics(np.where(is_valid, topic, -1), share * is_valid, body_start)


def mark_personal_names(discourse: Discourse) -> Bools:
    """Return whether each mention has a first name or a title, which a recognizer does not need."""
    tokens, head, names = discourse.tokens, discourse.mentions.head, discourse.names
    births = tokens.lexicon.births[tokens.word[names.given]]
    is_personal = (births >= _MIN_LONE_NAME_BIRTHS) | (births > 0) & (names.first < head)
    is_personal |= names.title_gender > 0
    return is_personal & tokens.has_capital[head] & (discourse.agreement.animacy == Animacy.PERSON)


def _compute_topic_pronouns(discourse: Discourse) -> Ints:
    """Return, by mention, the bits of the pronouns that it can be the topic for.

    Headings are often in title case, so a tagger takes "Early Life" for a name.
    """
    tokens, mentions, agreement = discourse.tokens, discourse.mentions, discourse.agreement
    lexicon, head, first = tokens.lexicon, mentions.head, discourse.names.first
    word = tokens.word[head]
    is_known = (lexicon.noun_class[word] > 0) | (lexicon.verb_class[word] > 0)
    is_name = tokens.has_capital[head] & ~is_known | (tokens.word[first] == 0)
    is_name |= (mentions.kind == Kind.NAME) & (lexicon.name_class[word] == NounClass.LOCATION)
    is_name |= (first < head) & (tokens.entity_type[head] == Entity.ORGANISATION)
    is_personal = discourse.derive(mark_personal_names)
    is_thing = IS_CONCRETE[lexicon.noun_class[word]] & ~_ASPECTS.has(tokens.lemma[head])
    is_thing |= tokens.get_child(Dep.DET)[head] >= 0
    pronouns = agreement.pronouns * (is_personal | is_name | is_thing)
    # A recognizer takes many a product's name for a person's.
    pronouns |= IT * (is_name & ~is_personal & ~agreement.is_declared & (word == 0))
    return np.where(agreement.is_plural, pronouns, pronouns & ~THEY)


def _read_headings(discourse: Discourse) -> _Sections:
    tokens = discourse.tokens
    start = (tokens.in_heading & mark_run_starts(tokens.paragraph)).nonzero()[0]
    end = tokens.paragraph.searchsorted(tokens.paragraph[start], side="right")
    phrase = _find_opening_phrases(discourse, start, end)
    is_topic = (phrase >= 0) & (discourse.derive(_compute_topic_pronouns)[phrase] > 0)
    # A title, or a heading right before a subheading. Any other may be a picture's caption.
    is_inherited = mark_run_starts(tokens.doc)[start] | (end == np.append(start[1:], -1))
    return _Sections(start, end, np.where(is_topic, phrase, -1), is_inherited)


def _read_fields(discourse: Discourse) -> _Sections:
    """A record is about the name in its first field with a name, or in one such as "Patient"."""
    tokens, mentions = discourse.tokens, discourse.mentions
    start, end = tokens.turns.field_ranges
    label, value = _find_opening_phrases(discourse, start, end), find_field_values(discourse)
    pronouns = discourse.derive(_compute_topic_pronouns)
    last_word, doc = tokens.lower[end - 1], tokens.doc[start]
    is_header = tokens.turn[start] >= 0
    is_name = (value >= 0) & (pronouns[value] > 0) & tokens.has_capital[mentions.head[value]]
    is_name &= ~is_header & ~_OTHER_LABELS.has(last_word)
    is_stated = is_name & _TOPIC_LABELS.has(last_word)
    rows = (is_name & ~build_mask(len(discourse.docs), doc[is_stated])[doc]).nonzero()[0][::-1]
    first_field = scatter(len(discourse.docs), doc[rows], rows)[doc]
    is_topic = is_stated | is_name & (first_field >= 0) & (last_word == last_word[first_field])
    # A list of people: "Anna Berg: head of design."
    is_person = (label >= 0) & discourse.derive(mark_personal_names)[label]
    topic = np.where(is_person, label, np.where(is_topic, value, -1))
    return _Sections(start, end, topic, ~is_person)


def find_field_values(discourse: Discourse) -> Ints:
    """Return the mention row of each field's value, or -1."""
    tokens, (start, end) = discourse.tokens, discourse.tokens.turns.field_ranges
    value_end = tokens.paragraph.searchsorted(tokens.paragraph[start], side="right")
    value = _find_opening_phrases(discourse, end, value_end)
    head = discourse.mentions.head[value]
    # In "Plan: Anna will call", the value is a sentence.
    return np.where(tokens.subject[tokens.head[head]] == head, -1, value)


def _find_opening_phrases(discourse: Discourse, start: Ints, end: Ints) -> Ints:
    """Return the row of the first outermost name or noun in each range of tokens, or -1."""
    tokens, mentions = discourse.tokens, discourse.mentions
    # In "Anna Berg, CFO", a parser may take either phrase for the head.
    is_delimited = IS_PUNCTUATION[tokens.tag[tokens.get_neighbors(mentions.head, 1)]]
    is_outermost = ~mentions.is_embedded | is_delimited & (mentions.function == Function.MODIFIER)
    is_outermost &= mentions.kind <= Kind.COORDINATION
    is_outermost &= ~discourse.derive(mark_conjuncts)
    rows = np.append(is_outermost.nonzero()[0], -1)
    rows = rows[mentions.position[rows[:-1]].searchsorted(start)]
    head = mentions.head[rows]
    return np.where((rows >= 0) & (head >= start) & (head < end), rows, -1)
