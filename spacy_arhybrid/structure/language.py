"""Finds the passages that are not English, by their function words and their unknown words.

"he" is a Spanish verb and "her" a German adverb, and each would be resolved as a pronoun.
"""

import re
import runpy
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import spacy.lang
from spacy.lang.en.stop_words import STOP_WORDS

from ..pronouns import PERSONAL_FORMS
from .substitutions import Flag, Substitution

# Those of spaCy's languages that have the Latin script. Any other script identifies itself.
_LANGUAGES = """af ca cs da de es et eu fi fr hr hu id is it la lt lv nb nl pl pt ro sk sl sq sv tl
    tr"""
_PASSAGE = re.compile(r"\w[^.!?;:\n\"“”«»„()\[\]—。]*+(?:[.:]\w[^.!?;:\n\"“”«»„()\[\]—。]*+)*+")
# A word that is no part of a path or a number, without its clitics, and any comma after it.
_WORD = re.compile(
    r"""(?x) (?<![^\s¿¡'‘]) (?:(?i:[cdjlmnst]|qu)['’])?
    ([^\W\d_]{2,}?|[aeoyàè]) (?:['’][sd]?)? (,?) (?!\S)"""
)
_CONTRACTION = re.compile(r"\b[A-Za-z]+(?:n['’]t|['’](?:m|ll|re|ve))\b")
# A passage is English if one word in this many is a function word of English alone.
_WORDS_PER_FUNCTION_WORD = 6
# A shorter foreign phrase in English text stays, unless it has the form of a pronoun.
_MIN_PASSAGE_WORDS = 6
# With no function word of a known language, this many words must be unknown.
_MIN_UNKNOWN_WORDS = 4


class _FunctionWords(NamedTuple):
    languages_by_word: dict[str, list[str]]
    english_only: frozenset[str]


class _Score(NamedTuple):
    """The numbers of words that count for English, and for the most probable other language."""

    english: int
    foreign: int
    # Whether a function word or a letter of another language is among the `foreign` words.
    has_marker: bool

    @property
    def is_foreign(self) -> bool:
        minimum = 2 if self.has_marker else _MIN_UNKNOWN_WORDS + self.english
        return self.foreign >= minimum and self.foreign > 2 * self.english


def find_foreign_passages(text: str, english_words: frozenset[str]) -> Iterator[Substitution]:
    """Remove each passage that is not English. Its punctuation stays, so that quotations close."""
    passages = _PASSAGE.findall(text)
    chunk_lists = list(map(str.split, passages))
    chunks = set(chain.from_iterable(chunk_lists))
    unknown = {
        chunk
        for chunk in chunks - english_words
        if not chunk.istitle() and (word := chunk.rstrip(",").lower()) not in english_words
        if word.isalpha()
    }
    if not unknown:
        return
    if _load_function_words().english_only.isdisjoint(chunks):
        words = [word for passage in passages for word in _find_words(passage, english_words)]
        if _score_words(words, english_words).is_foreign:
            yield Substitution(0, len(text), "", Flag(0))
            return
    suspects = [index for index, items in enumerate(chunk_lists) if not unknown.isdisjoint(items)]
    if indices := list(_select_foreign_passages(passages, suspects, english_words)):
        spans = [match.span() for match in _PASSAGE.finditer(text)]
        yield from (Substitution(*spans[index], "", Flag(0)) for index in indices)


def is_foreign_function_word(word: str) -> bool:
    return word in _load_function_words().languages_by_word and word not in STOP_WORDS


def _select_foreign_passages(
    passages: list[str], suspects: list[int], english_words: frozenset[str]
) -> Iterator[int]:
    """Decide each of `suspects` together with the passages next to it that are not English."""
    word_lists: dict[int, list[str] | None] = {}

    def is_undecided(index: int) -> bool:
        if 0 <= index < len(passages) and index not in word_lists:
            word_lists[index] = _find_doubtful_words(passages[index], english_words)
        return word_lists.get(index) is not None

    def collect_words(indices: list[int]) -> list[str]:
        return [word for index in indices for word in word_lists[index] or ()]

    end = 0
    for suspect in suspects:
        if suspect < end or not is_undecided(suspect):
            continue
        start = end = suspect
        while is_undecided(start - 1):
            start -= 1
        while is_undecided(end):
            end += 1
        scores = {i: _score_words(collect_words([i]), english_words) for i in range(start, end)}
        run = [i for i in scores if scores[i].foreign or _has_pronoun_form(collect_words([i]))]
        foreign = [index for index in run if scores[index].is_foreign]
        if foreign and _score_words(collect_words(run), english_words).is_foreign:
            foreign = run
        words = collect_words(foreign)
        if len(words) >= _MIN_PASSAGE_WORDS or _has_pronoun_form(words):
            yield from foreign


def _has_pronoun_form(words: list[str]) -> bool:
    return not PERSONAL_FORMS.isdisjoint(words)


def _find_doubtful_words(passage: str, english_words: frozenset[str]) -> list[str] | None:
    """Return the words of `passage`, or None if they show that it is English."""
    chunks = passage.lower().split()
    function_words = _load_function_words().english_only.intersection(chunks)
    if _WORDS_PER_FUNCTION_WORD * len(function_words) >= len(chunks):
        return None
    # A shortcut: with this share of ordinary English words, no score is foreign.
    shared = _load_function_words().languages_by_word
    known = [word for word in passage.split() if word in english_words and word not in shared]
    if 3 * len(known) > len(chunks):
        return None
    words = _find_words(passage, english_words)
    score = _score_words(words, english_words)
    return None if score.english > score.foreign else words


def _find_words(passage: str, english_words: frozenset[str]) -> list[str]:
    """Return the words of `passage` in lower case, without names and unknown items of lists."""
    languages_by_word = _load_function_words().languages_by_word
    words, follows_comma, is_upper = [], False, passage.isupper()
    if "'" in passage or "’" in passage:
        # Only English has these, so any other word of English alone can stand for them.
        passage = _CONTRACTION.sub("not", passage)
    for index, (word, comma) in enumerate(_WORD.findall(passage)):
        lower = word.lower()
        if lower in STOP_WORDS or lower in languages_by_word:
            is_counted = word == lower or index == 0 or is_upper
        else:
            is_item = follows_comma and comma and lower not in english_words
            is_counted = (word == lower or is_upper) and not is_item
        words += [lower] * is_counted
        follows_comma = comma
    return words


def _score_words(words: list[str], english_words: frozenset[str]) -> _Score:
    languages_by_word = _load_function_words().languages_by_word
    known = [word for word in words if word in english_words]
    unknown = [word for word in words if word not in english_words]
    counts = Counter(language for word in words for language in languages_by_word.get(word, ()))
    language = max(counts, key=counts.__getitem__, default="")
    shared = [word for word in known if language in languages_by_word.get(word, ())]
    distinctive = {word for word in shared if word not in STOP_WORDS}
    has_marker = bool(distinctive) or any(
        not word.isascii() or language in languages_by_word.get(word, ()) for word in unknown
    )
    # A function word of a third language, such as "ah" or "nice", may well be English.
    foreign_count = sum(language in languages_by_word.get(word, [language]) for word in unknown)
    foreign_count += sum(word in distinctive for word in shared)
    return _Score(len(known) - len(shared), foreign_count, has_marker)


@cache
def _load_function_words() -> _FunctionWords:
    languages_by_word: dict[str, list[str]] = {}
    for language in _LANGUAGES.split():
        # Importing the module would also build its language's tokenizer rules, which takes seconds.
        path = Path(spacy.lang.__file__).with_name(language) / "stop_words.py"
        for word in runpy.run_path(str(path))["STOP_WORDS"]:
            languages_by_word.setdefault(word, []).append(language)
    english_only = STOP_WORDS - languages_by_word.keys() - PERSONAL_FORMS
    return _FunctionWords(languages_by_word, frozenset(english_only))
