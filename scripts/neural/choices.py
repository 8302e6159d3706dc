"""GAP and WinoGrande, which only say which of two candidates a pronoun refers to."""

import csv
import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

from .documents import Choice, Document
from .names import FirstNames
from .tokenization import TokenizedText

SUBJECT_BLANK = re.compile(
    r"(?:\b(?:because|so|but|as|since|and|although|though|until|when|while|if|that)|[.,;]) +"
    r"(?P<phrase>(?:[Tt]he )?_) (?P<verb>\w+)"
)


def build_choice_document(
    document_id: str, text: str, pronoun_offset: int, correct_end: int, incorrect_end: int
) -> Iterator[Document]:
    """Yield the document, if the correct candidate's last word precedes the pronoun."""
    tokenized = TokenizedText(text)
    offsets = pronoun_offset, correct_end - 1, incorrect_end - 1
    pronoun, correct, incorrect = choice = Choice(*map(tokenized.find_word, offsets))
    words = tokenized.words
    if words[correct] in words[:pronoun] and words[correct] != words[incorrect]:
        yield Document(document_id, words, tokenized.separators, choice=choice)


def convert_gap(path: Path) -> Iterator[Document]:
    with path.open(encoding="utf8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            ends = {name: int(row[f"{name}-offset"]) + len(row[name]) for name in "AB"}
            # GAP writes quotation marks as `` and ''; the replacement keeps the offsets.
            text = row["Text"].replace("``", ' "').replace("''", '" ')
            for correct, incorrect in (("A", "B"), ("B", "A")):
                if row[f"{correct}-coref"].upper() == "TRUE":
                    yield from build_choice_document(
                        f"gap/{row['ID']}",
                        text,
                        int(row["Pronoun-offset"]),
                        ends[correct],
                        ends[incorrect],
                    )


def choose_pronoun(blank: re.Match[str], option: str, first_names: FirstNames) -> str | None:
    """Return the subject pronoun that stands for `option` at `blank`, if its form is certain."""
    if blank["phrase"] == "_":
        return first_names.pronouns.get(option)
    if blank["verb"] in ("is", "was", "has"):
        return "it"
    is_plural = blank["verb"] in ("are", "were", "have") or re.search("[^s]s$", option)
    return "they" if is_plural else "it"


def convert_winogrande(path: Path, first_names: FirstNames) -> Iterator[Document]:
    """Fill each blank that is the subject of a clause with a pronoun."""
    with lzma.open(path, "rt", encoding="utf8") as stream:
        records = list(map(json.loads, stream))
    for record in records:
        sentence, options = record["sentence"], [record["option1"], record["option2"]]
        if record["answer"] == "2":
            options.reverse()
        blank = SUBJECT_BLANK.search(sentence)
        correct, incorrect = (re.search(rf"\b{re.escape(word)}\b", sentence) for word in options)
        if not (blank and correct and incorrect):
            continue
        if pronoun := choose_pronoun(blank, options[0], first_names):
            prefix, suffix = sentence[: blank.start("phrase")], sentence[blank.end("phrase") :]
            text = prefix + (pronoun.title() if prefix.rstrip().endswith(".") else pronoun) + suffix
            yield from build_choice_document(
                f"winogrande/{record['qID']}", text, len(prefix), correct.end(), incorrect.end()
            )
