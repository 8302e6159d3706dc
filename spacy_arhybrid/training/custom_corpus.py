"""Trains a selector on a user's own corpus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from .. import corpora
from ..corpora import Document
from ..evaluation.runner import get_linking_components, parse_without_resolvers
from ..pipeline.resolver import ResolverComponent
from ..resolvers import Resolver, copy_member, create_member, create_untrained_member
from ..resolvers.supervision import LabeledDiscourse
from ..selection import DEFAULT_PRESET, Ensemble, create_ensemble
from .examples import label_documents
from .export import find_selector
from .fitting import fit_members, fit_tables
from .folds import FOLD_COUNT, fit_member
from .holdout import choose_held_out, report_change

# With fewer labeled pronouns, the folds and the tables are not informative.
_MIN_PRONOUN_COUNT = 20


@dataclass(frozen=True)
class TrainingOptions:
    tables_only: bool = False
    from_scratch: bool = False
    # A directory for parses and the encoder's outputs.
    cache: Path | None = None
    seed: int = 0
    hold_out_share: float = 0.0


class TrainingResult(NamedTuple):
    ensemble: Ensemble
    # The scores on the held-out documents before and after training, if any were held out.
    report: str | None = None


def train_selector(
    nlp: Language,
    gold: Sequence[Document],
    preset: str | None,
    added_methods: Sequence[str],
    systems: Mapping[str, Sequence[Document]],
    options: TrainingOptions,
    print_note: Callable[[str], None],
) -> TrainingResult:
    """Return a trained copy of the ensemble of `nlp`'s selector, or of `preset` if it has none.

    The registered members `added_methods` join it, and so do the external resolvers of `nlp` and
    `systems`: other systems' documents, in the order of `gold`. Parsing adds the corpus's words to
    `nlp.vocab`, so do not save `nlp`.
    """
    selector = find_selector(nlp)
    if selector and preset:
        raise ValueError("The pipeline has a selector, which is trained as it is. Drop --preset.")
    initial = selector.ensemble if selector else create_ensemble(preset or DEFAULT_PRESET)
    members = {method: create_member(method) for method in added_methods}
    members = initial.members | {n: m for n, m in members.items() if n not in initial.members}
    for pipe in get_linking_components(nlp):
        if isinstance(pipe, ResolverComponent) and pipe.resolver.is_external:
            members[pipe.name] = pipe.resolver
    members |= {name: create_member("external_resolver", source=name) for name in systems}
    for name, member in members.items():
        _check_state_methods(name, member)

    print_note(f"Parsing {len(gold)} documents")
    docs, notes = parse_without_resolvers(gold, nlp, options.cache)
    for name, documents in systems.items():
        for doc, document in zip(docs, documents, strict=True):
            corpora.add_clusters(doc, document, name)
    for line in (*corpora.describe_repairs(gold), *notes):
        print_note(line)
    ensemble = Ensemble(members, initial.tables, initial.draft_tables, initial.lexicon)
    example = label_documents(gold, docs, ensemble.lexicon)
    _check_corpus_size(example, options)
    is_held_out = choose_held_out(len(gold), options.hold_out_share, options.seed).tolist()
    if not any(is_held_out):
        if options.hold_out_share:
            print_note("The documents are too few to hold any out, so the gain is not measured.")
        return TrainingResult(_train_ensemble(ensemble, example, options))
    is_trained = [not flag for flag in is_held_out]
    example = label_documents(
        [*compress(gold, is_trained)], [*compress(docs, is_trained)], ensemble.lexicon
    )
    trained = _train_ensemble(ensemble, example, options)
    report = report_change(
        nlp, initial, trained, [*compress(gold, is_held_out)], [*compress(docs, is_held_out)]
    )
    return TrainingResult(trained, report)


def _check_corpus_size(example: LabeledDiscourse, options: TrainingOptions) -> None:
    documents = example.golds
    pronouns = example.discourse.pronouns
    pronoun_count = int((example.has_referent_label & example.is_named)[pronouns].sum())
    if pronoun_count < _MIN_PRONOUN_COUNT:
        raise ValueError(
            f"The corpus has {pronoun_count} third-person pronouns with a gold antecedent, and "
            f"training needs at least {_MIN_PRONOUN_COUNT}. Check that its chains were read, or "
            "add documents."
        )
    if len(documents) < FOLD_COUNT and not options.tables_only:
        raise ValueError(
            f"Training holds out whole documents, so it needs at least {FOLD_COUNT}, and the "
            f"corpus has {len(documents)}. Split them, or learn only the tables with --tables-only."
        )


def _train_ensemble(
    ensemble: Ensemble, example: LabeledDiscourse, options: TrainingOptions
) -> Ensemble:
    """Return a copy of `ensemble`, trained on `example`.

    Incremental members and the tables start from their current values, so the effect grows with the
    size of the corpus. Any other trained member is fitted again only with `from_scratch`.
    """
    trained = _copy_ensemble(ensemble, options.from_scratch)
    nominal_count = sum(member.resolves_nominals for member in trained.members.values())
    cross_validated = []
    for name, member in trained.members.items():
        member.cache_directory = options.cache and options.cache / member.method
        if options.tables_only or not _needs_fit(member):
            continue
        if member.resolves_pronouns or nominal_count > 1 or not member.has_confidence:
            cross_validated.append(name)
        else:
            # No tables are fitted for a member that has confidences and no competitor.
            fit_member(member, [example], options.seed)
    results = fit_members(trained.members, [example], cross_validated, options.seed)
    for name, annotation in results[0].annotations.items():
        member = trained.members[name]
        if member.resolves_pronouns and not annotation.links.is_coreferent.any():
            remedy = "Check its `resolve` method and its `anaphor_kinds`."
            if member.is_external:
                remedy = "Check that its chains are on the Docs, or give them with --external."
            raise ValueError(
                f"The member '{name}' linked no pronoun, so its reliability cannot be learned. "
                + remedy
            )
    fit_tables(trained, results)
    # The copy has no cache directory.
    return _copy_ensemble(trained, from_scratch=False)


def _check_state_methods(name: str, member: Resolver) -> None:
    """Raise a ValueError if copying or saving `member` would discard the result of `fit`."""
    methods = ("get_state", "load_state")
    missing = [f"`{m}`" for m in methods if getattr(type(member), m) is getattr(Resolver, m)]
    if member.is_trainable and missing:
        raise ValueError(
            f"The member '{name}' has `fit` but not {' and '.join(missing)}, so what it learns "
            "could not be saved. Implement all three methods."
        )


def _needs_fit(member: Resolver) -> bool:
    return member.is_trainable and (member.is_incremental or member.lexicon_hashes is None)


def _copy_ensemble(ensemble: Ensemble, from_scratch: bool) -> Ensemble:
    members = {
        name: create_untrained_member(m.method, **m.settings)
        if from_scratch and not m.is_pretrained
        else copy_member(m)
        for name, m in ensemble.members.items()
    }
    tables, draft_tables = (
        selector and type(selector)(None if from_scratch else selector.get_full_state())
        for selector in (ensemble.tables, ensemble.draft_tables)
    )
    assert tables
    return Ensemble(members, tables, draft_tables, ensemble.lexicon)
