"""Trains the weights and tables that ship in the package, from the public corpora."""

from pathlib import Path

from spacy.language import Language

from ..corpora import read
from ..evaluation.runner import parse_without_resolvers
from ..manifests import read_directory, write_directory
from ..packaged import get_member_directory, write_tables
from ..resolvers import create_untrained_member
from ..resolvers.members import deserialize_member, serialize_member
from ..resolvers.supervision import LabeledDiscourse
from ..selection import Ensemble
from ..selection.barbu import BarbuHybrid
from ..selection.calibration import CALIBRATION_KEY
from ..selection.presets import TABLES
from .calibration import fit_calibration
from .examples import label_documents
from .excerpts import cut_excerpts
from .fitting import fit_members, fit_tables
from .folds import fit_member

PRONOUN_CORPORA = ("gum-train", "litbank-train", "gap-development")
NOMINAL_CORPUS = "ontogum-train"


def load_corpus(
    corpus_directory: Path, name: str, nlp: Language, cache: Path | None
) -> LabeledDiscourse:
    path = corpus_directory / f"{name}.jsonl"
    if not path.is_file():
        raise ValueError(f"{path} does not exist. Run `spacy project run convert` first.")
    documents = read(path)
    return label_documents(documents, parse_without_resolvers(documents, nlp, cache)[0])


def train_shipped(
    corpus_directory: Path,
    output: Path,
    nlp: Language,
    *,
    with_encoder: bool,
    distilled_directory: Path | None,
    cache: Path | None,
    seed: int,
) -> None:
    """Write the data of the `fast` and `barbu2002` presets, and perhaps of `encoder_resolver`.

    Training starts from random weights or, for the ranker, from those in `distilled_directory`.
    """
    examples = [load_corpus(corpus_directory, name, nlp, cache) for name in PRONOUN_CORPORA]
    examples += [cut_excerpts(e, seed) for e in examples if not e.is_sparse.any()]
    methods = TABLES["encoder" if with_encoder else "fast"].members
    members = {method: create_untrained_member(method) for method in methods}
    if distilled_directory:
        distilled = deserialize_member(
            read_directory(distilled_directory), str(distilled_directory)
        )
        members[distilled.method] = distilled
    for member in members.values():
        member.cache_directory = cache and cache / member.method
        if not member.resolves_pronouns:
            fit_member(member, [load_corpus(corpus_directory, NOMINAL_CORPUS, nlp, cache)], seed)
    trained_names = [n for n, m in members.items() if m.is_trainable and m.resolves_pronouns]
    results = fit_members(members, examples, trained_names, seed)

    for method, member in members.items():
        if member.is_trainable:
            write_directory(get_member_directory(method, output), serialize_member(member))
    for name, (selector_class, methods) in TABLES.items():
        if members.keys() >= methods.keys():
            ensemble = Ensemble({method: members[method] for method in methods}, selector_class())
            fit_tables(ensemble, results)
            state = ensemble.tables.get_state()
            if isinstance(ensemble.tables, BarbuHybrid):
                # It loads the shared calibration, which holds for any choice of its members.
                del state[CALIBRATION_KEY]
                calibration = fit_calibration(ensemble.tables, results)
                write_tables(output, CALIBRATION_KEY, calibration.get_state())
            write_tables(output, name, state)
