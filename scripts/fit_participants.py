"""Fits the weights with which "I" and "you" are linked to speakers and addressees.

    python scripts/fit_participants.py CORPUS_DIRECTORY [--cache DIRECTORY]

The corpora are those that `spacy project run convert` writes.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy

from spacy_arhybrid.discourse import Person
from spacy_arhybrid.discourse.participants.generic import mark_generic_you
from spacy_arhybrid.discourse.participants.quotations import list_quotation_candidates
from spacy_arhybrid.discourse.participants.turns import Conversation, find_own_speakers
from spacy_arhybrid.packaged import DATA_DIRECTORY, write_tables
from spacy_arhybrid.resolvers.supervision import LabeledDiscourse
from spacy_arhybrid.selection.participants import TABLES_NAME
from spacy_arhybrid.selection.tables import fit_logistic
from spacy_arhybrid.training.shipped import load_corpus

CORPORA = "gum-train", "litbank-train"
L2_PENALTY = 2.0
# Tuned on development sets. The training sets have no messages, and their paragraphs are not the
# authors': LitBank has none, and GUM opens one for a quotation that resumes.
FIXED_WEIGHTS = {
    "specific": {"message": 1.0},
    "quotation": {"speaker alternating by paragraph": 0.3},
}
# They have few vocatives among three or more speakers, so these weights do not start from 0.
PRIOR_WEIGHTS = {
    "this speaker called in the sentence": 4.0,
    "another speaker called in the sentence": -4.0,
    "previous turn calls the speaker": 1.5,
    "this speaker called earlier": 2.5,
    "another speaker called earlier": -2.5,
}

# The name of a model, the features, and whether the link is right.
type Sample = tuple[str, list[str], bool]


def list_turn_samples(example: LabeledDiscourse) -> Iterator[Sample]:
    discourse, entity = example.discourse, example.entity
    if not discourse.tokens.turns.items:
        return
    speakers, person = discourse.derive(find_own_speakers), discourse.mentions.person
    # A speaker's gold entity is that of most of their "I".
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    first_person_rows = (
        ((speakers >= 0) & (person == Person.I) & (entity >= 0)).nonzero()[0].tolist()
    )
    for row in first_person_rows:
        counts[speakers[row]][entity[row]] += 1
    entities = {speaker: counter.most_common(1)[0][0] for speaker, counter in counts.items()}
    for row in first_person_rows:
        yield "speaker", ["I"], entity[row] == entities[speakers[row]]

    conversation = Conversation(discourse)
    is_you = (speakers >= 0) & (person == Person.YOU) & ~discourse.derive(mark_generic_you)
    for row in is_you.nonzero()[0].tolist():
        addressees = conversation.list_addressees(row)
        gold_entities = [
            entities.get(a.participant, -1) if a.participant >= 0 else entity[a.vocative]
            for a in addressees
        ]
        labels = [gold == entity[row] >= 0 for gold in gold_entities]
        is_specific = any(labels) or entity[row] in entities.values()
        # The gold cannot tell whether "you" is a participant who never says "I".
        if not addressees or (not is_specific and -1 in gold_entities):
            continue
        yield "specific", conversation.describe_you(row), is_specific
        if is_specific:
            for addressee, label in zip(addressees, labels, strict=True):
                yield "addressee", addressee.features, label


def list_quotation_samples(example: LabeledDiscourse) -> Iterator[Sample]:
    discourse, entity = example.discourse, example.entity
    mentions = discourse.mentions
    anaphors = np.isin(mentions.person, [Person.I, Person.YOU]) & (entity >= 0)
    anaphors &= (discourse.tokens.quotation[mentions.head] >= 0) & ~discourse.derive(
        mark_generic_you
    )
    for anaphor, antecedent, features, _ in list_quotation_candidates(discourse, anaphors):
        yield "quotation", features, entity[anaphor] == entity[antecedent]


def fit_weights(samples: Sequence[Sample]) -> dict[str, float]:
    names = sorted({name for _, features, _ in samples for name in features})
    indices = {name: index for index, name in enumerate(names)}
    cells = np.full((len(samples), max(len(features) for _, features, _ in samples)), -1)
    for row, (_, features, _) in zip(cells, samples, strict=True):
        row[: len(features)] = [indices[name] for name in features]
    labels = np.array([label for _, _, label in samples])
    prior = np.array([PRIOR_WEIGHTS.get(name, 0.0) for name in names])
    weights = fit_logistic(prior, cells, labels, np.ones(len(labels)), L2_PENALTY)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def list_samples(example: LabeledDiscourse) -> list[Sample]:
    return [*list_turn_samples(example), *list_quotation_samples(example)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus_directory", type=Path)
    parser.add_argument("--cache", type=Path, help="a directory of cached parses")
    parser.add_argument("--output", type=Path, default=DATA_DIRECTORY)
    arguments = parser.parse_args()
    nlp = spacy.load("en_core_web_sm")
    samples: dict[str, list[Sample]] = defaultdict(list)
    for name in CORPORA:
        for sample in list_samples(
            load_corpus(arguments.corpus_directory, name, nlp, arguments.cache)
        ):
            samples[sample[0]].append(sample)
    weights = {
        model: fit_weights(rows) | FIXED_WEIGHTS.get(model, {}) for model, rows in samples.items()
    }
    write_tables(arguments.output, TABLES_NAME, weights)


if __name__ == "__main__":
    main()
