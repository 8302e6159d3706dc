"""How many entities `rewrite_chunks` names in chunks that lack their name.

    python -m benchmarks.chunk_naming corpus/gum-test.jsonl --preset balanced

A case is a gold entity that a chunk mentions only without a name, though the document has one.
The gold has no mention types, so a name is a mention whose head the base model tags as proper.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from spacy_arhybrid import corpora
from spacy_arhybrid.analysis.gold import GoldIndex, contains_span
from spacy_arhybrid.annotation import Offsets, get_span
from spacy_arhybrid.cli.common import DEFAULT_MODEL, ModelOption, load_model, report_user_errors
from spacy_arhybrid.discourse.grammar.phrases import is_proper
from spacy_arhybrid.pronouns import PARTICIPANT_FORMS, THIRD_PERSON_FORMS
from spacy_arhybrid.rewriting import Edit, rewrite_chunks, split_chunks

from .measuring import Measurement

# A case has the first of these types that one of its mentions in the chunk has.
CASE_TYPES = ("a third-person pronoun", "I, you or we", "a description")


def count_named_entities(
    doc: Doc, document: corpora.Document, max_words: int, *, descriptions: bool
) -> Counter[str]:
    """Count the cases and those named correctly, by type, and the inserted names."""
    gold, counts = GoldIndex(document), Counter[str]()
    names = {mention for mention in gold.entity_ids if _is_name(doc, mention)}
    named_entities = {gold.entity_ids[name] for name in names}
    chunks = split_chunks(doc, max_words)
    results = rewrite_chunks(doc, chunks, descriptions=descriptions)
    for chunk, result in zip(chunks, results, strict=True):
        correct_entities = set()
        for edit in result.edits:
            mention = gold.find_mention((edit.start, edit.end))
            if edit.source and _is_name(doc, edit.source) and (mention or document.complete):
                entity = _get_common_entity(gold, edit)
                counts.update(inserted=1, correct=entity is not None)
                correct_entities.add(entity)
        mentions: dict[int, list[Offsets]] = {}
        for mention, entity in gold.entity_ids.items():
            if entity in named_entities and contains_span(
                (chunk.start_char, chunk.end_char), mention
            ):
                mentions.setdefault(entity, []).append(mention)
        for entity, spans in mentions.items():
            if names.isdisjoint(spans):
                case_type = _classify_case({document.get_text(span).lower() for span in spans})
                counts[case_type] += 1
                counts[f"named {case_type}"] += entity in correct_entities
    return counts


def _is_name(doc: Doc, mention: Offsets) -> bool:
    return is_proper(get_span(doc, mention).root)


def _get_common_entity(gold: GoldIndex, edit: Edit) -> int | None:
    """Return the gold entity of both the replaced words and the source of `edit`, if any."""
    anaphor = gold.find_mention((edit.start, edit.end))
    if anaphor is None or edit.source is None or not gold.is_correct(anaphor, edit.source):
        return None
    return gold.entity_ids[anaphor]


def _classify_case(texts: set[str]) -> str:
    if texts & THIRD_PERSON_FORMS:
        return CASE_TYPES[0]
    return CASE_TYPES[1] if texts & PARTICIPANT_FORMS else CASE_TYPES[2]


def summarize_counts(counts: Counter[str]) -> Iterator[Measurement]:
    case_count = sum(counts[case_type] for case_type in CASE_TYPES)
    named_count = sum(counts[f"named {case_type}"] for case_type in CASE_TYPES)
    shares = [
        ("named correctly", named_count, case_count),
        *((f"  with {name}", counts[f"named {name}"], counts[name]) for name in CASE_TYPES),
        ("precision of the inserted names", counts["correct"], counts["inserted"]),
    ]
    for name, part, total in shares:
        if total:
            yield Measurement(f"{name}, of {total}", 100 * part / total, "%")


def measure_naming(
    corpus_paths: Annotated[list[Path], typer.Argument(help="Files or directories of gold data.")],
    preset: str = "balanced",
    chunk_words: Annotated[int, typer.Option(min=1)] = 100,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Print the share of entities that chunks get a correct name for, and the names' precision."""
    nlp = load_model(model)
    nlp.add_pipe("hybrid_selector", config={"preset": preset})
    for path in corpus_paths:
        totals = {False: Counter[str](), True: Counter[str]()}
        for document in corpora.read(path):
            doc = nlp(document.text)
            for descriptions, counts in totals.items():
                counts.update(
                    count_named_entities(doc, document, chunk_words, descriptions=descriptions)
                )
        for descriptions, counts in totals.items():
            print(f"{path.name}, preset={preset}, descriptions={descriptions}")
            for measurement in summarize_counts(counts):
                print(f"  {measurement}")


if __name__ == "__main__":
    typer.run(report_user_errors(measure_naming))
