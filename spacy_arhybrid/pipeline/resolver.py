"""One member as a component."""

from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language

from ..annotation import Annotation, LayerHeader, Mentions, decode_links
from ..discourse import Discourse
from ..discourse.alignment import align_annotations, describe_spans, find_rows
from ..resolvers import Resolver, copy_member
from ..selection.calibration import Calibration
from .component import LinkingComponent
from .saving import SavedComponent
from .settings import Settings


class ResolverComponent(LinkingComponent):
    """Runs `resolver`. It saves the weights; the settings are the config's."""

    def __init__(self, nlp: Language, name: str, resolver: Resolver, settings: Settings) -> None:
        resolver.prepare()
        super().__init__(nlp, name, settings)
        self.factory = resolver.method
        self._set_resolver(resolver, None)

    @property
    def members(self) -> dict[str, Resolver]:
        return {self.factory: self.resolver}

    def predict(self, discourse: Discourse) -> list[tuple[LayerHeader, Annotation]]:
        annotation = self.resolver.resolve(discourse)
        if self._calibration:
            annotation = self._calibrate(self._calibration, discourse, annotation)
        mentions = annotation.mentions
        if mentions is not discourse.spans:
            # Every pronoun gets a status, also one that the member did not find.
            pronouns = discourse.spans.take(discourse.pronouns)
            is_trusted = self.resolver.has_trained_boundaries
            described = describe_spans(discourse, mentions, is_trusted=is_trusted)
            mentions = Mentions.concatenate([described, pronouns])
        return [(self.update_header(self._header), decode_links(mentions, [annotation.links]))]

    def get_tables(self) -> list[dict[str, Any]]:
        calibration = self._calibration
        return [{"kind": "calibration", "state": calibration.get_state()}] if calibration else []

    def load_saved(self, saved: SavedComponent) -> None:
        self.use_lexicon(saved.lexicon, saved.members)
        resolver = copy_member(saved.members[self.factory], **self.resolver.settings)
        self._set_resolver(resolver, saved.tables[0]["state"] if saved.tables else None)

    def _set_resolver(self, resolver: Resolver, calibration: dict[str, Any] | None) -> None:
        self.resolver = resolver
        self._calibration = None if resolver.has_confidence else Calibration.load(calibration)
        self._header = self.build_header(self.name, "resolver", resolver)

    def _calibrate(
        self, calibration: Calibration, discourse: Discourse, annotation: Annotation
    ) -> Annotation:
        aligned, [on_table] = align_annotations(discourse, [annotation])
        confidences = calibration.compute_confidences(
            aligned, on_table, {self.resolver.variant: on_table}
        )
        rows = find_rows(aligned, annotation.mentions)[annotation.links.anaphor]
        confidence = np.fmax(annotation.links.confidence, confidences[rows])
        return Annotation(annotation.mentions, replace(annotation.links, confidence=confidence))
