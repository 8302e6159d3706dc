"""Builds the packaged taxonomy of nouns from WordNet's hypernyms."""

import gzip
from collections import defaultdict
from pathlib import Path

import typer

from ..discourse.identity.taxonomy import FILE_NAME, SENSE_COUNT
from ..discourse.lexicon import TABLE_FILE, NounClass, load_lexicon
from .wordnet import read_hypernyms, read_senses

# 6 and 17 are WordNet's lexicographer files of artifacts and of natural objects.
_CONCRETE_CLASSES = {NounClass.ANIMAL, NounClass.LOCATION, 6, 17}


def number_synsets(hypernyms: dict[str, str]) -> dict[str, tuple[int, int]]:
    """Return each synset's number in a depth-first traversal, and its number of descendants."""
    children = defaultdict(list)
    for synset, hypernym in hypernyms.items():
        children[hypernym].append(synset)
    ranges: dict[str, tuple[int, int]] = {}

    def visit_synset(synset: str, number: int) -> int:
        end = number + 1
        for child in children[synset]:
            end = visit_synset(child, end)
        ranges[synset] = number, end - number - 1
        return end

    visit_synset("", 0)
    return ranges


def build_taxonomy(wordnet_directory: Path, data_directory: Path) -> None:
    """Write to DATA_DIRECTORY the commonest senses of the frequent or concrete nouns."""
    lexicon, ranges = load_lexicon(), number_synsets(read_hypernyms(wordnet_directory))
    senses, lines = read_senses(wordnet_directory, "noun"), []
    table = gzip.decompress(lexicon.files[TABLE_FILE]).decode("utf-8").splitlines()[2:]
    for row, line in enumerate(table, 1):
        word = line.partition("\t")[0]
        is_frequent = lexicon.vector[row] > 0
        is_concrete = {lexicon.noun_class[row], lexicon.name_class[row]} & _CONCRETE_CLASSES
        if word not in senses or lexicon.lemma[row] or not (is_frequent or is_concrete):
            continue
        common = [sense for sense in senses[word] if not sense.is_name]
        common = common[: SENSE_COUNT if is_frequent else 1]
        names = [ranges[sense.synset][0] for sense in senses[word] if sense.is_name]
        numbers = [number for sense in common for number in ranges[sense.synset]]
        numbers += [0] * (2 * SENSE_COUNT - len(numbers))
        lines.append(
            "\t".join(
                map(
                    str, [word, *(names * SENSE_COUNT or [0] * SENSE_COUNT)[:SENSE_COUNT], *numbers]
                )
            )
        )
    (data_directory / FILE_NAME).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    typer.run(build_taxonomy)
