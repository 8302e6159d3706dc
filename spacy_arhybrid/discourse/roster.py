"""The participants of a conversation, the mentions that name them, and vocatives."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from spacy.strings import get_string_id

from ..arrays import Bools, Ints, scatter
from ..codes import WordSet
from ..structure.turns.dialogue import split_name
from .labels import IS_PROPER, Dep, Entity, Tag
from .lexicon import Lexicon
from .mentions import Function, Kind, ParsedMentions
from .names import Names, get_name_gender
from .tokens import Tokens

_GREETINGS = WordSet(
    """hi hey hello dear dearest thanks oh o okay ok yes yeah no well bye goodbye morning afternoon
    evening night sorry please welcome so now look listen you"""
)
_PAUSES = WordSet(", . ! ? : ; - -- – — ... .. … \" “ ” ' ‘ ’ > @")
_EXCLAMATIONS = WordSet("god jesus christ lord gosh heavens man boy")
_CONJUNCTIONS = WordSet("and but")
_RELATIVES = WordSet("who whose whom which")


@dataclass(frozen=True)
class Roster:
    """Participants are numbered through the whole batch. Columns use -1 for none."""

    # By participant: the index of its Doc, and its name.
    keys: list[tuple[int, str]]
    # By turn.
    speaker: Ints
    recipients: list[list[int]]
    # By mention: the participant whose label it is, and the one that it labels or names.
    labeled: Ints
    named: Ints

    @property
    def is_one_of_two(self) -> Bools:
        """By participant: whether its Doc has exactly one other. Index -1 gives False."""
        counts = Counter(doc for doc, _ in self.keys)
        return np.array([*(counts[doc] == 2 for doc, _ in self.keys), False])


def read_roster(tokens: Tokens, mentions: ParsedMentions, names: Names) -> Roster:
    turns = tokens.turns
    ids: dict[tuple[int, str], int] = {}
    speaker = [ids.setdefault((doc, turn.speaker.name), len(ids)) for doc, turn in turns.items]
    recipients = [
        [ids.setdefault((doc, recipient.name), len(ids)) for recipient in turn.recipients]
        for doc, turn in turns.items
    ]
    owners = np.array([ids[doc, name] for (doc, _), name in turns.label_owners.items()], np.intp)
    labeled = scatter(len(tokens), turns.label_ranges[1] - 1, owners)[mentions.head]
    named = np.where(labeled >= 0, labeled, _match_names(tokens, mentions, names, list(ids)))
    return Roster(list(ids), np.array(speaker, np.intp), recipients, labeled, named)


def _match_names(
    tokens: Tokens, mentions: ParsedMentions, names: Names, keys: list[tuple[int, str]]
) -> Ints:
    """Return, for each name, the only participant whose own name has all its words, or -1."""
    word_sets = [
        {
            get_string_id(word)
            for word in (*split_name(name.partition("@")[0]), *name.lower().split())
        }
        for _, name in keys
    ]
    owners: dict[tuple[int, int], list[int]] = {}
    for participant, ((doc, _), words) in enumerate(zip(keys, word_sets, strict=True)):
        for word in words:
            owners.setdefault((doc, word), []).append(participant)
    named = np.full(len(mentions), -1)
    rows = ((mentions.kind == Kind.NAME) & (mentions.function != Function.MODIFIER)).nonzero()[0]
    heads = mentions.head[rows]
    columns = rows, mentions.doc[rows], tokens.lower[heads], tokens.lower[names.given[rows]]
    for row, doc, last, given in zip(*(column.tolist() for column in columns), strict=True):
        matches = [p for p in owners.get((doc, last), ()) if given in word_sets[p]]
        # "Mr. Berg" is not Anna Berg.
        if matches and (gender := names.title_gender[row]):
            matches = [p for p in matches if _get_gender(tokens.lexicon, keys[p][1]) in (0, gender)]
        if len(matches) == 1:
            named[row] = matches[0]
    return named


def _get_gender(lexicon: Lexicon, name: str) -> int:
    """Return the `Gender` of the title or first name that `name` starts with."""
    word = lexicon.rows(np.array([get_string_id((*split_name(name), "")[0])], dtype=np.uint64))
    return int(lexicon.gender[word][0] or get_name_gender(lexicon, word)[0])


def mark_vocatives(tokens: Tokens, mentions: ParsedMentions, names: Names) -> Bools:
    """Return whether each mention is a name or title by which a speaker calls the addressee.

    Parsers attach vocatives almost at random, so the punctuation around them decides.
    """
    lexicon, head, lower = tokens.lexicon, mentions.head, tokens.lower
    # A tagger may take "Hi" for a part of the name.
    first = names.first + (_GREETINGS.has(lower[names.first]) & (names.first < head))
    before, after = tokens.get_neighbors(first, -1), tokens.get_neighbors(head, 1)
    is_vocative = (before == first) | _PAUSES.has(lower[before]) | _GREETINGS.has(lower[before])
    # "But Helen, you signed it."
    is_initial = tokens.opens_sentence[before] | tokens.turns.is_markup[before - 1]
    is_vocative |= _CONJUNCTIONS.has(lower[before]) & is_initial
    is_vocative &= (after == head) | _PAUSES.has(lower[after])
    is_vocative &= (mentions.kind <= Kind.NAME) & ~_EXCLAMATIONS.has(lower[head])
    is_vocative &= ~tokens.is_speaker[head] & ~tokens.is_field[head]
    is_hyphenated = (tokens.start[after] == tokens.end[head]) & (tokens.tag[after] == Tag.PUNCT)
    is_hyphenated &= tokens.start[tokens.get_neighbors(after, 1)] == tokens.end[after]
    is_vocative &= ~(is_hyphenated & (tokens.end[after] - tokens.start[after] == 1))

    is_person = (lexicon.person[tokens.word[head]] >= 3) | (names.title_gender > 0)
    is_named = (lexicon.births[tokens.word[names.given]] > 0) | (first < names.given)
    is_named |= (tokens.entity_type[head] == Entity.PERSON) | (tokens.word[head] == 0)
    is_person |= is_named & (mentions.kind == Kind.NAME)

    # Not an item of a list, nor one side of an apposition.
    previous, following = tokens.get_neighbors(before, -1), tokens.get_neighbors(after, 1)
    is_after_comma, is_before_comma = (tokens.tag[rows] == Tag.COMMA for rows in (before, after))
    is_apposed = (tokens.dep[head] == Dep.APPOS) & (lexicon.person[tokens.word[previous]] >= 3)
    is_continued = IS_PROPER[tokens.tag[following]] & (lower[following] != lower[head])
    is_continued |= _RELATIVES.has(lower[following]) & (mentions.function != Function.OTHER)
    has_apposition = tokens.get_child(Dep.APPOS)[head] > head
    is_continued |= has_apposition & (mentions.function == Function.SUBJECT)
    is_listed = (tokens.dep[head] == Dep.CONJ) & IS_PROPER[tokens.tag[previous]]
    is_vocative &= ~(is_after_comma & (is_apposed | is_listed)) & ~(is_before_comma & is_continued)
    return is_vocative & is_person


def mark_interlocutors(tokens: Tokens, mentions: ParsedMentions, names: Names) -> Bools:
    """Mark the names of people who stay "I" or "you": either of only two participants."""
    roster = read_roster(tokens, mentions, names)
    is_spoken = (tokens.turn[mentions.head] >= 0) & (tokens.quotation[mentions.head] < 0)
    return is_spoken & roster.is_one_of_two[roster.named]
