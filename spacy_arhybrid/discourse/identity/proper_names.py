"""Proper names in a normal form, and whether two of them can name one entity."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...codes import WordSet
from ..agreement import Animacy
from ..labels import IS_PROPER, Dep, Entity, Tag
from ..lexicon import COMMON_NAME_BIRTHS, Gender
from ..mentions import Kind
from ..names import get_name_gender
from ..table import Discourse
from .categories import mark_proper_names

LEGAL_SUFFIXES = WordSet(
    "ltd inc corp co llc llp lp plc gmbh ag sa nv limited incorporated corporation company"
)
# With one of these, a name is that of a part, a period or a relative: "Western Australia".
_QUALIFIERS = WordSet(
    """north south east west northern southern eastern western central northeast northwest southeast
    southwest northeastern northwestern southeastern southwestern upper lower inner outer greater
    new mainland downtown rural ancient early medieval modern jr junior ii iii iv"""
)
_MARRIED_TITLES, _UNMARRIED_TITLES = WordSet("mrs mrs. madame mme mme."), WordSet("miss mlle mlle.")
_DEFINITE_OR_INDEFINITE = WordSet("the this that a an another")
_EPITHETS = WordSet("old young little poor dear")
_OF = WordSet("of")
_SYNONYMS = {
    **dict.fromkeys(["us", "usa", "america", "united states of america"], "united states"),
    **dict.fromkeys(["uk", "britain", "great britain"], "united kingdom"),
}
# Unicode does not decompose these.
_STROKED_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_MAX_NAME_LENGTH = 12
_MIN_NICKNAME_PREFIX = 3


class Title:
    NONE, MASCULINE, FEMININE, MARRIED, UNMARRIED = range(5)


class ProperName(NamedTuple):
    # Without titles, legal suffixes, case, accents or punctuation.
    words: tuple[str, ...]
    title: int = Title.NONE
    has_legal_suffix: bool = False
    # The `Gender` of the title, or else of a full name's common first name.
    gender: int = 0


class Relation(Enum):
    # One is a form of the other: "Ann Lee" and "Dr. Lee".
    VARIANT = auto()
    # They share nothing, though a third name may join them: "Ann" and "Dr. Lee".
    UNRELATED = auto()
    CONFLICT = auto()


class ProperNames(NamedTuple):
    """By mention row, for the mentions that are proper names."""

    names: dict[int, ProperName]
    # Those that are known to be a person's, and a country's or a city's.
    person_rows: set[int]
    place_rows: set[int]


def read_proper_names(discourse: Discourse) -> ProperNames:
    """Return the names, without capitalized common nouns such as "the King" and "Mother"."""
    tokens, mentions, names = discourse.tokens, discourse.mentions, discourse.names
    if np.count_nonzero(tokens.has_capital[mentions.head] & mentions.is_nominal) < 2:
        return ProperNames({}, set(), set())
    rows = ((mentions.kind == Kind.NAME) | discourse.derive(mark_proper_names)).nonzero()[0]
    lexicon, head, first = tokens.lexicon, mentions.head[rows], names.first[rows]
    word, is_person = tokens.word[head], discourse.agreement.animacy[rows] == Animacy.PERSON
    is_noun = lexicon.noun_class[word] > 0

    # "Bank of England" and "Apollo 11" go on after their heads.
    after = tokens.get_neighbors(head, 1)
    complement = tokens.get_child(Dep.POBJ)[after]
    has_complement = _OF.has(tokens.lower[after]) & (complement > after) & is_noun
    has_complement &= IS_PROPER[tokens.tag[complement]] & (~is_person | (first == head))
    has_number = (tokens.tag[after] == Tag.CD) & (tokens.head[after] == head)
    last = np.where(has_complement, complement, np.where(has_number, after, head))

    is_organization = (tokens.entity_type[head] == Entity.ORGANISATION) & ~is_person
    start = np.where(is_organization, first, names.given[rows])
    start += is_person & (start < head) & _EPITHETS.has(tokens.lower[start])
    before = tokens.get_neighbors(first, -1)
    is_qualified = _QUALIFIERS.has(tokens.lower[before]) & (before >= mentions.first[rows])
    is_qualified &= ~is_person & ~is_organization
    is_qualified |= (tokens.tag[before] == Tag.CD) & (tokens.head[before] == head) & ~is_person
    start = np.where(is_qualified, before, start)

    title = names.title_gender[rows] * is_person
    for code, titles in ((Title.MARRIED, _MARRIED_TITLES), (Title.UNMARRIED, _UNMARRIED_TITLES)):
        title[titles.has(tokens.lower[start - 1]) & (start > first)] = code
    given = (
        tokens.word[start]
        * (start < head)
        * (lexicon.births[tokens.word[start]] >= COMMON_NAME_BIRTHS)
    )
    gender = np.where(title > 0, names.title_gender[rows], get_name_gender(lexicon, given))
    has_article = _DEFINITE_OR_INDEFINITE.has(tokens.lower[mentions.first[rows]])
    is_title = (lexicon.gender[word] != Gender.UNKNOWN) & (
        lexicon.births[word] < COMMON_NAME_BIRTHS
    )
    is_common = is_noun & (first == last) & (has_article & ~tokens.is_upper[head] | is_title)
    is_proper = ~is_common & tokens.has_capital[head]

    lower = tokens.lower
    cache: dict[tuple[bytes, int], ProperName] = {}
    proper_names = {}
    end = np.minimum(last + 1, start + _MAX_NAME_LENGTH)
    columns = (column[is_proper].tolist() for column in (rows, start, end, title, gender))
    for row, low, high, title_code, gender_code in zip(*columns, strict=True):
        key = lower[low:high].tobytes(), title_code
        if key not in cache:
            strings = discourse.docs[mentions.doc[row]].vocab.strings
            text = " ".join([strings[word_hash] for word_hash in lower[low:high].tolist()])
            cache[key] = normalize_name(text)._replace(title=title_code, gender=gender_code)
        if cache[key].words:
            proper_names[row] = cache[key]
    is_place = (tokens.entity_type[head] == Entity.COUNTRY) & ~is_person
    return ProperNames(proper_names, set(rows[is_person].tolist()), set(rows[is_place].tolist()))


def normalize_name(lower_text: str) -> ProperName:
    if not lower_text.isascii():
        decomposed = unicodedata.normalize("NFKD", lower_text.casefold())
        lower_text = "".join(c for c in decomposed if not unicodedata.combining(c))
        lower_text = lower_text.translate(_STROKED_LETTERS)
    words = re.findall(r"[^\W_]+", re.sub(r"['’]s\b|[.'’]", "", lower_text))
    word_count = len(words)
    while len(words) > 1 and words[-1] in LEGAL_SUFFIXES:
        words.pop()
    text = " ".join(words)
    return ProperName(
        tuple(_SYNONYMS.get(text, text).split()), has_legal_suffix=len(words) < word_count
    )


@lru_cache(4096)
def compare_names(first: ProperName, second: ProperName) -> Relation:
    if first.gender * second.gender == Gender.MASCULINE * Gender.FEMININE:
        return Relation.CONFLICT
    if {first.title, second.title} == {Title.MARRIED, Title.UNMARRIED}:
        return Relation.CONFLICT
    short, long = sorted((first, second), key=lambda name: len(name.words))
    if (short.has_legal_suffix and long.title) or (long.has_legal_suffix and short.title):
        return Relation.CONFLICT
    if "".join(short.words) == "".join(long.words) or (
        len(short.words) == 1 and is_acronym(short.words[0], long.words)
    ):
        return Relation.VARIANT
    extra_words = _find_extra_words(short.words, long.words)
    if extra_words is None:
        # "Ann Lee" is not "Tom Lee", but "Ann Lee" may become "Mrs. Hale".
        is_shared = not set(short.words).isdisjoint(long.words)
        return Relation.CONFLICT if is_shared else Relation.UNRELATED
    if any(word in _QUALIFIERS for word in extra_words):
        return Relation.CONFLICT
    # "Kestrel Ltd" is a whole name, and "Tartu" is not the "University of Tartu".
    is_tail = not _match_words(short.words[0], long.words[0])
    is_complement = "of" in extra_words and long.words[long.words.index("of") - 1] in extra_words
    if is_tail and ((short.has_legal_suffix and not long.has_legal_suffix) or is_complement):
        return Relation.CONFLICT
    return Relation.VARIANT


def is_acronym(letters: str, words: Sequence[str]) -> bool:
    """Whether `letters` are the initials of `words`, perhaps without the short ones."""
    pattern = "".join(re.escape(word[0]) + "?" * (len(word) <= 3) for word in words)
    return len(letters) > 1 and letters[0] == words[0][0] and bool(re.fullmatch(pattern, letters))


def _find_extra_words(short: Sequence[str], long: Sequence[str]) -> list[str] | None:
    """Return the words of `long` that `short` lacks, or None unless `long` has all of `short`."""
    extra_words = list(long)
    for word in short:
        matches = [other for other in extra_words if _match_words(word, other)]
        if not matches:
            return None
        extra_words.remove(word if word in matches else matches[0])
    return extra_words


def _match_words(first: str, second: str) -> bool:
    """Whether the words are equal, or one is an initial or a clipped form: "Ben", "Benjamin"."""
    short, long = sorted((first, second), key=len)
    is_clipped = len(short) == 1 or len(short) >= _MIN_NICKNAME_PREFIX
    return short == long or (is_clipped and short.isalpha() and long.startswith(short))
