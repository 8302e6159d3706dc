"""Fit the weights of `selection.splits`, on GUM's `SplitAnte` and on model-labelled passages."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
import typer
from scipy.optimize import minimize
from spacy.tokens import Doc, Span

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.arrays import Bools, Floats, Ints, find_best_rows
from spacy_arhybrid.corpora.public import read_split
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.pipeline.settings import REWRITE_THRESHOLD
from spacy_arhybrid.selection import create_ensemble
from spacy_arhybrid.selection.splits import (
    CONFIDENCE_DISCOUNT,
    MIN_SPLIT_PROBABILITY,
    WEIGHTS_PATH,
    compute_group_probabilities,
    find_split_candidates,
    sum_by_entities,
)

from .count_contexts import read_texts

LABELS_PATH = Path("assets/split-labels.tsv")
CONTRASTS_PATH = Path("assets/split-contrasts.tsv")
PRESETS = ("fast", "balanced")
L2_PENALTY = 1.0
FOLD_COUNT = 5
MARKED = re.compile(r"[{[](.*?)[]}]")


class LabeledText(NamedTuple):
    text: str
    # By a pronoun's first character: the offsets of each part of its antecedent, if it is split.
    parts: dict[int, list[tuple[int, int]]]


class Examples(NamedTuple):
    """One row for each pronoun and pair of mentions."""

    names: list[str]
    features: Floats
    pronoun: Ints
    text_index: Ints
    # An id for each pronoun and pair of entities.
    key: Ints
    is_right: Bools


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def read_contrasts() -> Iterator[LabeledText]:
    """Yield each context with each continuation. Braces mark parts, and brackets the pronoun."""
    for row, column in product(read_rows(CONTRASTS_PATH), ("split", "other")):
        if row[column]:
            marked = f"{row['context']} {row[column]}"
            *parts, pronoun = (
                (match.start() - 2 * index, match.end() - 2 * index - 2)
                for index, match in enumerate(MARKED.finditer(marked))
            )
            text = MARKED.sub(r"\1", marked)
            yield LabeledText(text, {pronoun[0]: parts if column == "split" else []})


def read_passages(text_directory: Path) -> Iterator[LabeledText]:
    for source, source_rows in groupby(read_rows(LABELS_PATH), lambda row: row["source"]):
        texts = dict(read_texts(text_directory / f"{source}.jsonl.xz"))
        for row in source_rows:
            parts = [(start, start + 1) for start in map(int, row["parts"].split())]
            passage = texts[row["id"]][int(row["start"]) : int(row["end"])]
            yield LabeledText(passage, {int(row["pronoun"]): parts})


def read_gum(corpus_directory: Path, split: str) -> Iterator[LabeledText]:
    """Label each mention but the later ones of a split antecedent's chain, which inherit it."""
    for document in read_split("gum", split, corpus_directory):
        splits = document.annotation.split_antecedents
        parts = {
            mention[0]: splits.get(mention, [])
            for cluster in document.annotation.clusters
            for mention in (cluster[:1] if any(m in splits for m in cluster) else cluster)
        }
        yield LabeledText(document.text, parts | {m[0]: p for m, p in splits.items()})


def select_links(docs: Sequence[Doc], preset: str) -> tuple[Discourse, Annotation]:
    """Return the table, and the preset's links before any split antecedent is added."""
    ensemble = create_ensemble(preset)
    discourse, results = ensemble.run_members(Discourse.from_docs(docs), {})
    return discourse, ensemble.tables.select(discourse, ensemble.get_predictions(results))


def build_examples(texts: Sequence[LabeledText], docs: Sequence[Doc], preset: str) -> Examples:
    discourse, selected = select_links(docs, preset)
    candidates = find_split_candidates(discourse, selected)
    if candidates is None:
        raise ValueError("The texts have no pronoun that could have a split antecedent.")
    groups, entities, spans = candidates.groups, candidates.entities, discourse.spans
    rows, is_right = [], []
    for row, (pronoun, first, second) in enumerate(zip(*groups.columns, strict=True)):
        index = spans.doc[pronoun]
        if (parts := texts[index].parts.get(spans.start[pronoun])) is not None:
            gold = [docs[index].char_span(*part, alignment_mode="expand") for part in parts]
            located = [_find_part(discourse, index, span) for span in gold if span]
            rows.append(row)
            is_right.append(sorted(entities[located]) == sorted(entities[[first, second]]))
    features = np.array(list(candidates.features.values()), float).T[rows]
    pronoun, names = groups.pronoun[rows], list(candidates.features)
    return Examples(
        names, features, pronoun, spans.doc[pronoun], candidates.keys[rows], np.array(is_right)
    )


def _find_part(discourse: Discourse, index: int, span: Span) -> int:
    """Return the mention row of `span`: a head word or a conjunction, or else a whole phrase."""
    spans = discourse.spans
    rows = ((spans.doc == index) & (spans.head_start == span.start_char)).nonzero()[0]
    return int(rows[0]) if len(rows) and len(span) == 1 else discourse.locate(index, span)


def fit_weights(example_sets: Sequence[Examples], held_out_fold: int = -1) -> Floats:
    """Maximize the probability of the right pairs, or of no split where there is none."""

    def compute_loss(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = L2_PENALTY * weights @ weights / 2, L2_PENALTY * weights
        for _, features, pronoun, text_index, _, is_right in example_sets:
            is_used = (text_index % FOLD_COUNT != held_out_fold) / len(PRESETS)
            probabilities = compute_group_probabilities(pronoun, features @ weights)
            _, first_rows, owner = np.unique(pronoun, return_index=True, return_inverse=True)
            right = np.bincount(owner, probabilities * is_right)
            likelihood = np.where(right > 0, right, 1 - np.bincount(owner, probabilities))
            loss -= is_used[first_rows] @ np.log(likelihood.clip(1e-12))
            targets = probabilities * is_right / likelihood[owner].clip(1e-12)
            gradient += (is_used * (probabilities - targets)) @ features
        return loss, gradient

    initial = np.zeros(len(example_sets[0].names))
    weights: Floats = minimize(compute_loss, initial, jac=True, method="L-BFGS-B").x
    return weights


def print_scores(title: str, examples: Examples, scores: Floats) -> None:
    """Print the precision and recall of both parts, among the splits that are candidates."""
    probabilities = compute_group_probabilities(examples.pronoun, scores)
    totals = sum_by_entities(examples.key, probabilities)
    best = find_best_rows(examples.pronoun, totals)
    gold_count = len(set(examples.pronoun[examples.is_right]))
    for threshold in (MIN_SPLIT_PROBABILITY, REWRITE_THRESHOLD / CONFIDENCE_DISCOUNT):
        is_right = examples.is_right[best[totals[best] >= threshold]]
        print(
            f"{title} at {threshold:.2f}: {is_right.sum()} right of {len(is_right)}; {gold_count=}"
        )


def fit_splits(
    corpus_directory: Path,
    text_directory: Path,
    output: Path = WEIGHTS_PATH,
    model: str = "en_core_web_sm",
) -> None:
    """Write the weights, from GUM in CORPUS_DIRECTORY and the raw text in TEXT_DIRECTORY."""
    nlp = spacy.load(model)

    def build_example_sets(labeled_texts: Iterable[LabeledText]) -> list[Examples]:
        texts = list(labeled_texts)
        docs = list(nlp.pipe((text.text for text in texts), batch_size=8))
        return [build_examples(texts, docs, preset) for preset in PRESETS]

    passages = build_example_sets(read_passages(text_directory))
    train, dev = (build_example_sets(read_gum(corpus_directory, s)) for s in ("train", "dev"))
    contrasts = build_example_sets(read_contrasts())
    training_sets = {"passages": passages, "contrasts": contrasts, "gum-train": train}
    all_examples = [examples for sets in training_sets.values() for examples in sets]
    weights = fit_weights(all_examples)
    fold_weights = np.array([fit_weights(all_examples, fold) for fold in range(FOLD_COUNT)])
    for index, preset in enumerate(PRESETS):
        for name, example_sets in training_sets.items():
            examples = example_sets[index]
            scores = (examples.features * fold_weights[examples.text_index % FOLD_COUNT]).sum(1)
            print_scores(f"{preset}, {name}, cross-validated", examples, scores)
        print_scores(f"{preset}, gum-dev", dev[index], dev[index].features @ weights)
    named_weights = dict(zip(passages[0].names, weights.round(2).tolist(), strict=True))
    output.write_text(json.dumps(named_weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(fit_splits)
