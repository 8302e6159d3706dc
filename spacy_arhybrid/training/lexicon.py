"""Builds the shipped lexicon from first-name counts, WordNet, spacy-lookups-data and vectors."""

import csv
import gzip
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import typer
from spacy.util import load_language_data, registry

from ..discourse.lexicon import COLUMNS, HEADER, Gender, NounClass
from .vectors import compress_vectors
from .wordnet import Sense, find_dominant_class, read_senses

_COMMON_WORD_COUNT = 45_000
# WordNet lists these as "top-level nouns", which does not determine their class.
_CLASS_OF_TOPS = {
    NounClass.PERSON: "person individual someone somebody mortal soul human",
    NounClass.ANIMAL: "animal creature beast organism",
    NounClass.GROUP: "group grouping",
}
# Words for people that WordNet lacks or classifies differently.
_PEOPLE = """people folk folks anyone anybody everyone everybody nobody police staff personnel
    dr dr. prof prof. rev. sen. gov. capt. col. lt. sgt. blogger"""
# Titles and kin, whose glosses give a wrong gender or none.
_GENDERED = {
    Gender.MASCULINE: """mr mr. mister sir lord king prince duke earl baron emperor pope monsieur
        herr signor don man boy guy father dad daddy papa son brother husband uncle nephew lad
        grandfather grandpa grandson boyfriend gentleman widower bridegroom fellow chap monk""",
    Gender.FEMININE: """mrs mrs. ms ms. miss madam madame mademoiselle mme mme. lady dame queen
        princess duchess countess baroness empress woman girl mother mom mum mommy mama mamma
        daughter sister wife aunt niece grandmother grandma granny granddaughter girlfriend widow
        bride nun""",
}
# Other nouns are gendered only if their suffix agrees with the gloss, so that no occupation is.
_GENDERED_ENDINGS = {
    Gender.MASCULINE: ("father", "son", "brother", "boy", "uncle", "nephew", "lord"),
    Gender.FEMININE: (
        *("mother", "daughter", "sister", "girl", "aunt", "niece", "lady", "woman"),
        *("ess", "ine", "ette", "trix"),
    ),
}


def build_lexicon(names: Path, wordnet: Path, model: str, output: Path) -> None:
    """Write the lexicon into the directory OUTPUT.

    NAMES is a table (name, female, male), WORDNET a directory, and MODEL a pipeline with vectors.
    """
    for path, remedy in (
        (names, "Specify a tab-separated table with the columns name, female and male."),
        (wordnet / "index.noun", "Install WordNet 3.0 (on Debian: apt install wordnet-base)."),
    ):
        if not path.is_file():
            raise typer.BadParameter(f"{path} does not exist. {remedy}")
    with names.open(encoding="utf-8-sig", newline="") as lines:
        births = {
            row["name"].lower(): (int(row["female"]), int(row["male"]))
            for row in csv.DictReader(lines, delimiter="\t")
        }
    nouns, verbs = read_senses(wordnet, "noun"), read_senses(wordnet, "verb")
    tables = registry.lookups.get("en")
    lemmas, probabilities = (
        dict(load_language_data(tables[name])) for name in ("lemma_lookup", "lexeme_prob")
    )
    words_by_frequency = sorted(probabilities, key=lambda word: (-probabilities[word], word))
    frequent_words = list(
        dict.fromkeys(word.lower() for word in words_by_frequency if word.isalpha())
    )
    frequent_words = frequent_words[:_COMMON_WORD_COUNT]
    stems = dict.fromkeys(lemmas.get(word, word).lower() for word in frequent_words)
    vector_rows, vectors = compress_vectors(model, stems)
    classes = {word: kind for kind, words in _CLASS_OF_TOPS.items() for word in words.split()}
    classes |= dict.fromkeys(_PEOPLE.split(), NounClass.PERSON)
    genders = {word: gender for gender, words in _GENDERED.items() for word in words.split()}
    classes |= dict.fromkeys(genders, NounClass.PERSON)

    def build_entry(word: str) -> dict[str, int | str]:
        lemma = lemmas.get(word, word).lower()
        noun = word if word in classes or lemma not in nouns else lemma
        if word in nouns and not word.endswith(("s", "men")):
            noun = word
        common = [sense for sense in nouns.get(noun, []) if not sense.is_name]
        proper = [sense for sense in nouns.get(word, []) if sense.is_name]
        verb = verbs.get(lemma) or verbs.get(word, [])
        female, male = births.get(word, (0, 0))
        noun_class = classes.get(noun) or find_dominant_class(common)
        person = _compute_share_level(
            common, lambda sense: sense.lexicographer_file == NounClass.PERSON
        )
        return {
            "word": word,
            "lemma": lemma if lemma != word else "",
            "noun_class": noun_class,
            "name_class": find_dominant_class(proper),
            "person": 4 if classes.get(noun) == NounClass.PERSON else person,
            "group": _compute_share_level(
                common, lambda sense: sense.lexicographer_file == NounClass.GROUP
            ),
            "gender": genders.get(noun) or _infer_gender(noun, common, noun_class),
            "female_share": 1 + round(8 * female / (female + male)) if female + male else 0,
            "births": round(math.log10(female + male)) if female + male else 0,
            "verb_class": find_dominant_class(verb),
            "takes_things": _compute_share_level(verb, lambda sense: sense.takes_things),
            "vector": vector_rows.get(lemma, 0),
        }

    people = {
        word for word, senses in nouns.items() if find_dominant_class(senses) == NounClass.PERSON
    }
    words = {*frequent_words, *births, *classes}
    words |= {word for word in people if word.isalpha()}
    rows = [("word", "lemma", *COLUMNS)]
    rows += [tuple(map(_format_cell, build_entry(word).values())) for word in sorted(words)]
    text = "\n".join([HEADER, *("\t".join(row) for row in rows)]) + "\n"
    output.mkdir(parents=True, exist_ok=True)
    (output / "lexicon.tsv.gz").write_bytes(gzip.compress(text.encode("utf-8"), mtime=0))
    np.save(output / "vectors.npy", vectors, allow_pickle=False)


def _format_cell(value: int | str) -> str:
    return value if isinstance(value, str) else str(int(value))


def _compute_share_level(senses: list[Sense], predicate: Callable[[Sense], bool]) -> int:
    """Return the weighted share of `senses` that satisfy `predicate`, as a level from 0 to 4."""
    matching_weight = sum(sense.weight for sense in senses if predicate(sense))
    if not matching_weight:
        return 0
    share = matching_weight / sum(sense.weight for sense in senses)
    return 1 + (share > 0.1) + (share > 0.5) + (share > 0.9)


def _infer_gender(noun: str, senses: list[Sense], noun_class: int) -> int:
    if noun_class != NounClass.PERSON or not senses:
        return int(Gender.UNKNOWN)
    gender = senses[0].gender
    return int(gender if noun.endswith(_GENDERED_ENDINGS.get(gender, ())) else Gender.UNKNOWN)


if __name__ == "__main__":
    typer.run(build_lexicon)
