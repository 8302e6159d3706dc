"""The base of the selectors: it decides names and nouns, and then pronouns."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar

from ..annotation import Annotation, Links, decode_links
from ..arrays import Ints, build_mask
from ..discourse import Discourse
from ..discourse.constraints import build_constraints
from ..discourse.identity.contrasts import mark_new_entities
from ..discourse.identity.entities import cluster_by_surface_form
from .descriptions import DescriptionLinker
from .names import rank_nominal_links
from .nominal import NominalSelector
from .participants import Weights, link_participants, load_participant_weights
from .predictions import Predictions, Sample
from .splits import load_split_weights

_NOMINAL_KEY, _DESCRIPTIONS_KEY = "nominal", "descriptions"
_PARTICIPANTS_KEY, _SPLITS_KEY = "participants", "splits"


class Selector(ABC):
    """Makes one annotation out of its members' aligned ones. Subclasses decide the pronouns."""

    # The name under which the selector is saved.
    kind: ClassVar[str]
    # Whether it adds links of its own, and keeps the constraints on chains. The papers' selectors
    # do not, nor does one that was saved in format 1.
    is_extended = False

    def __init__(self, state: dict[str, Any] | None = None) -> None:
        """`state` is the result of `get_state` or `get_full_state`; None gives empty tables."""
        state = state or {}
        self.nominal = NominalSelector(state.get(_NOMINAL_KEY, {}))
        self.descriptions = DescriptionLinker(state.get(_DESCRIPTIONS_KEY, {}))
        self.participant_weights: Weights = (
            state.get(_PARTICIPANTS_KEY) or load_participant_weights()
        )
        self.split_weights: dict[str, float] = state.get(_SPLITS_KEY) or load_split_weights()

    def select(self, discourse: Discourse, predictions: Predictions) -> Annotation:
        selected = self._select_draft(discourse, predictions)
        if not self.is_extended or not predictions.nominal:
            return selected
        if (links := self.descriptions.link(discourse, predictions.nominal, selected)) is not None:
            is_replaced = build_mask(len(selected.mentions), links.anaphor)[selected.links.anaphor]
            kept, replaced = selected.links.take(~is_replaced), selected.links.take(is_replaced)
            selected = self.decode(discourse, [kept, links, replaced])
        # The speaker of a quotation may be a pronoun, so this comes last.
        links = link_participants(discourse, selected, self.participant_weights)
        return selected if links is None else self.decode(discourse, [links])

    def decode(self, discourse: Discourse, ranked_links: Sequence[Links]) -> Annotation:
        """Return `decode_links` of `ranked_links`, under this selector's constraints."""
        constraints = build_constraints(discourse) if self.is_extended else None
        return decode_links(discourse.spans, ranked_links, constraints)

    def fit(self, samples: Sequence[Sample]) -> None:
        """Learn the members' reliability, starting from the present tables."""
        self.nominal.fit(samples)
        self.fit_pronouns([sample for sample in samples if len(sample.discourse.pronouns)])
        self.fit_descriptions(samples)

    def fit_descriptions(
        self, samples: Sequence[Sample], feature_names: Collection[str] | None = None
    ) -> None:
        """Update the descriptions' tables, or those of `feature_names`. Fit the others first."""
        if self.is_extended and samples[0].predictions.nominal:
            samples = [sample for sample in samples if sample.example.has_nominal_label.any()]
            drafts = [self._select_draft(s.discourse, s.predictions) for s in samples]
            self.descriptions.fit(samples, drafts, feature_names)

    def compute_entities(self, sample: Sample) -> Ints:
        """Return the `entities` that `select_pronouns` gets for this sample."""
        nominal = self._select_nominals(sample.discourse, sample.predictions)
        return self._compute_entities(sample.discourse, sample.predictions, nominal)

    def get_state(self) -> dict[str, Any]:
        """Return the tables that `fit` learns."""
        states = {
            _NOMINAL_KEY: self.nominal.tables.get_state(),
            _DESCRIPTIONS_KEY: self.descriptions.get_state(),
        }
        return {key: state for key, state in states.items() if state}

    def get_full_state(self) -> dict[str, Any]:
        """Return `get_state` and the weights that all presets share, which an upgrade may refit."""
        shared = {_PARTICIPANTS_KEY: self.participant_weights, _SPLITS_KEY: self.split_weights}
        return self.get_state() | (shared if self.is_extended else {})

    def has_tables(self, voter: str) -> bool:
        """Whether the selector can weigh this member's links for pronouns."""
        return True

    @abstractmethod
    def select_pronouns(
        self, discourse: Discourse, predictions: dict[str, Annotation], entities: Ints
    ) -> Annotation:
        """`entities` holds, for each name and noun, an id that its whole chain shares."""

    @abstractmethod
    def fit_pronouns(self, samples: Sequence[Sample]) -> None:
        """Update the tables of `select_pronouns`."""

    def _select_draft(self, discourse: Discourse, predictions: Predictions) -> Annotation:
        """Return the links of names, repeated nouns and pronouns."""
        nominal = self._select_nominals(discourse, predictions)
        if not len(discourse.pronouns):
            return nominal
        entities = self._compute_entities(discourse, predictions, nominal)
        links = self.select_pronouns(discourse, predictions.pronoun, entities).links
        # A pronoun with a user's id is linked already.
        if (is_linked := nominal.antecedent_indices[links.anaphor] >= 0).any():
            links = links.take(~is_linked)
        return self.decode(discourse, [Links.concatenate([nominal.links, links])])

    def _select_nominals(self, discourse: Discourse, predictions: Predictions) -> Annotation:
        selected = self.nominal.select(discourse, predictions.nominal)
        if not self.is_extended or not predictions.nominal:
            return selected
        if len(selected.links):
            is_kept = ~mark_new_entities(discourse)[selected.links.anaphor]
            selected = Annotation(selected.mentions, selected.links.take(is_kept))
        ranked_links = rank_nominal_links(discourse, selected)
        return self.decode(discourse, ranked_links) if ranked_links else selected

    def _compute_entities(
        self, discourse: Discourse, predictions: Predictions, nominal: Annotation
    ) -> Ints:
        if self.is_extended and predictions.nominal:
            return nominal.root_indices
        return nominal.root_indices[discourse.derive(cluster_by_surface_form)]
