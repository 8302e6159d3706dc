"""Reads the class, gender and subject types of single words from WordNet's database files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..discourse.lexicon import Gender

_MALE = "man|male|boy|father|son|brother|husband|king|nobleman|gentleman|uncle|monk|prince"
_FEMALE = "woman|female|girl|mother|daughter|sister|wife|queen|noblewoman|lady|aunt|nun|princess"
# The genus of a definition is its first noun: "a young woman who ...", "the father of your ...".
_GENUS = (
    r"^(?:\(.*?\) )?(?:an?|the|your)? ?(?:(?!of |who |or |and )[\w'-]+ ){{0,2}}(?:{})\b(?! or |')"
)
_GENDERED_GLOSS = {
    Gender.MASCULINE: re.compile(_GENUS.format(_MALE)),
    Gender.FEMININE: re.compile(_GENUS.format(_FEMALE)),
}
# The sentence frames, by number, that begin "Something" or "It".
_INANIMATE_FRAMES = {1, 3, 4, 5, 10, 11, 12, 23, 34, 35}


@dataclass(frozen=True)
class Sense:
    """One sense of one word."""

    synset: str
    lexicographer_file: int
    # The frequency in the sense-tagged corpus, smoothed by its rank.
    weight: float
    is_name: bool
    gender: Gender
    takes_things: bool


def read_senses(directory: Path, part_of_speech: str) -> dict[str, list[Sense]]:
    """Return the senses of each one-word "noun" or "verb", most common first."""
    synsets = {line[:8]: line for line in _read_lines(directory / f"data.{part_of_speech}")}
    digit = {"noun": "1", "verb": "2"}[part_of_speech]
    tag_counts: dict[tuple[str, int], int] = {}
    for line in _read_lines(directory / "cntlist.rev"):
        key, number, count = line.split()
        word, _, sense_key = key.partition("%")
        if sense_key.startswith(digit):
            tag_counts[word, int(number)] = int(count)

    senses = defaultdict(list)
    for line in _read_lines(directory / f"index.{part_of_speech}"):
        word, _, count, *rest = line.split()
        if "_" not in word:
            for rank, offset in enumerate(rest[-int(count) :], 1):
                senses[word].append(
                    _parse_sense(word, synsets[offset], tag_counts.get((word, rank), 0), rank)
                )
    return senses


def read_hypernyms(directory: Path) -> dict[str, str]:
    """Return the most specific hypernym of each noun synset, by offset; "" for the root."""
    hypernyms = {
        line[:8]: re.findall(r" @i? (\d{8}) n", line)
        for line in _read_lines(directory / "data.noun")
    }

    @cache
    def measure_depth(synset: str) -> int:
        return 1 + max(map(measure_depth, hypernyms[synset]), default=0)

    return {s: max(parents, key=measure_depth, default="") for s, parents in hypernyms.items()}


def find_dominant_class(senses: list[Sense]) -> int:
    """Return the lexicographer file with the highest weight in `senses`, or 0 if it is empty."""
    weights: Counter[int] = Counter()
    for sense in senses:
        weights[sense.lexicographer_file] += sense.weight  # type: ignore[assignment]
    return weights.most_common(1)[0][0] if senses else 0


def _parse_sense(word: str, synset: str, tag_count: int, rank: int) -> Sense:
    data, _, gloss = synset.partition(" | ")
    fields = data.split()
    spellings = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
    frames = {int(number) for number in re.findall(r"\+ (\d\d) \w\w\b", data)}
    genders = [gender for gender, pattern in _GENDERED_GLOSS.items() if pattern.match(gloss)]
    return Sense(
        synset=fields[0],
        lexicographer_file=int(fields[1]),
        weight=tag_count + 1 / rank**2,
        is_name=word not in spellings,
        gender=genders[0] if len(genders) == 1 else Gender.UNKNOWN,
        takes_things=bool(frames & _INANIMATE_FRAMES),
    )


def _read_lines(path: Path) -> Iterator[str]:
    # The licence at the top of each file is indented.
    return (line for line in path.read_text("utf-8").splitlines() if not line.startswith(" "))
