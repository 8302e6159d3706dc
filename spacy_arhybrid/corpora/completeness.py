"""Whether gold marks every entity: a file's own statement, or detection from its pronouns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from pathlib import Path

from ..discourse.grammar.surface import PRONOUN_PATTERN
from ..discourse.pleonastic import match_pleonastic_it
from ..pronouns import THIRD_PERSON
from .document import CorpusError, Document

MIN_PRONOUN_COUNT = 10
# Complete gold marks more than this share of each pronoun class.
_MIN_MARKED_SHARE = {"it": 0.4, "referential it": 0.5, "he/she/they": 0.5}
_STANDARD_ERRORS = 2
# A converted file records a detection as such, so that it scores as its source does.
_DETECTED = "false (detected)"

# LitBank's files have no statement, and its document ids are like "105_persuasion_brat".
_LITBANK_ID = re.compile(r"\d+_\S+_brat(?:_0)?")

# Keyed by pronoun class, and by whether the pronoun is a mention.
type MarkedCounts = Counter[tuple[str, bool]]


def parse_statement(value: str | None, location: str) -> str:
    """Return the normalized value of a `complete` comment."""
    normalized = (value or "").strip().lower()
    if normalized not in ("true", "false", _DETECTED):
        raise CorpusError(f"{location}: expected complete = true or false, and found {value!r}.")
    return normalized


def apply_statement(document: Document, statement: str | None) -> None:
    if statement is not None:
        document.set_completeness(statement == "true")
        document.completeness_detected = statement == _DETECTED


def format_statement(document: Document) -> str | None:
    """Return the value of a `complete` comment, or None if completeness is only assumed."""
    if document.complete:
        return "true" if document.completeness_stated else None
    return _DETECTED if document.completeness_detected else "false"


def detect_partial_gold(documents_by_file: Mapping[Path, Sequence[Document]]) -> None:
    """Set `complete` to False on plainly partial documents whose files state nothing.

    A file with several documents is tested alone, and the files of a directory together, since
    one short document is too small a sample.
    """
    counts_by_file = {
        file: _count_pronouns(d for d in documents if d.complete and not d.completeness_stated)
        for file, documents in documents_by_file.items()
    }
    counts_by_directory: dict[Path, MarkedCounts] = {}
    for file, counts in counts_by_file.items():
        counts_by_directory.setdefault(file.parent, Counter()).update(counts)
    for file, documents in documents_by_file.items():
        counts = counts_by_file[file]
        evidence = _find_evidence(counts) if len(documents) > 1 else None
        if evidence is None and _compute_z_score(counts, "it") < _STANDARD_ERRORS:
            evidence = _find_evidence(counts_by_directory[file.parent])
        for document in documents:
            cause = "it is LitBank" if _LITBANK_ID.fullmatch(document.id) else evidence
            if not (cause and document.complete):
                continue
            if not document.completeness_stated:
                document.complete, document.completeness_detected = False, True
                document.notes += (
                    f"The gold is read as partial, because {cause}: unmarked pronouns are not "
                    "judged. If it marks every entity, give --complete-gold.",
                )
            elif cause != evidence:
                document.notes += (
                    "The gold states that it is complete, though it is LitBank, which marks only "
                    "some entities. If it is unchanged, give --partial-gold.",
                )


def _count_pronouns(documents: Iterable[Document]) -> MarkedCounts:
    counts: MarkedCounts = Counter()
    for document in documents:
        mentions = set(document.mentions)
        if not mentions:
            continue
        for match in PRONOUN_PATTERN.finditer(document.text):
            form, is_marked = match[0].lower(), match.span() in mentions
            if form not in THIRD_PERSON["it"]:
                counts["he/she/they", is_marked] += 1
                continue
            counts["it", is_marked] += 1
            # Complete gold leaves a pleonastic "it" unmarked.
            if not match_pleonastic_it(document.text, *match.span(), by_verb=True):
                counts["referential it", is_marked] += 1
    return counts


def _compute_z_score(counts: MarkedCounts, pronoun_class: str) -> float:
    """Return how many standard errors the class's marked share lies above its minimum."""
    marked_count, share = counts[pronoun_class, True], _MIN_MARKED_SHARE[pronoun_class]
    total = marked_count + counts[pronoun_class, False]
    return (marked_count - share * total) / sqrt(total * share * (1 - share)) if total else 0


def _find_evidence(counts: MarkedCounts) -> str | None:
    """Describe a pronoun class that has too few mentions for complete gold, if there is one."""
    for classes in (("it", "referential it"), ("he/she/they",)):
        marked_count = counts[classes[0], True]
        total = marked_count + counts[classes[0], False]
        if total >= MIN_PRONOUN_COUNT and all(
            _compute_z_score(counts, name) < -_STANDARD_ERRORS for name in classes
        ):
            return f"it marks only {marked_count} of {total} forms of {classes[0]!r}"
    return None
