"""All the layers on a Doc, combined into the final annotation."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import numpy as np
from spacy.tokens import Doc

from .annotation import Annotation
from .decoder import merge_annotations
from .layers import TOPIC, Layer, read_layers
from .mentions import Offsets
from .records import get_cached_view
from .retokenization import fit_to_tokens
from .singletons import add_singletons

type Status = Literal["resolved", "unresolved", "non_referential"]


class Resolution:
    """What the components decided about one Doc.

    `annotation` has the final links for the Doc's present tokens, and any singletons. `original`
    has the links as they were made: after a merge, it still knows the "her" in "her badge".
    """

    def __init__(self, doc: Doc, layers: list[Layer]) -> None:
        self._layers = layers
        # A selector outranks a resolver, and a later component an earlier one.
        self.ranked_layers = [
            layer
            for role in ("selector", "resolver")
            for layer in reversed(layers)
            if layer.role == role
        ]
        # Without another component, the final links need no private member's header.
        compared_layers = self.layers if len(self.ranked_layers) > 1 else self.ranked_layers
        self._is_retokenized = not all(layer.record.is_current for layer in compared_layers)
        self.original = _combine_layers(self.ranked_layers)
        self.annotation = add_singletons(self._fit_to_doc(self.original, doc), doc)
        self._derived: dict[Callable[..., Any], Any] = {}

    @cached_property
    def layers(self) -> list[Layer]:
        """All layers, in the order in which they were written."""
        _disambiguate_member_names(self._layers)
        return self._layers

    def derive[T](self, compute: Callable[[Doc, Annotation], T], doc: Doc) -> T:
        """Return `compute(doc, self.annotation)`, cached. The result must not refer to `doc`."""
        if compute not in self._derived:
            self._derived[compute] = compute(doc, self.annotation)
        result: T = self._derived[compute]
        return result

    @cached_property
    def statuses(self) -> dict[Offsets, Status]:
        """The status of every third-person pronoun, and of every other pronoun with a link."""
        statuses: dict[Offsets, Status] = {}
        for layer in reversed(self.ranked_layers):
            for pronoun in layer.pronouns:
                if pronoun in layer.non_referential:
                    statuses[pronoun] = "non_referential"
                elif layer.header.role == "selector" or pronoun not in statuses:
                    statuses[pronoun] = "unresolved"
        mentions, links = self.annotation.mentions, self.annotation.links
        is_resolved = (links.antecedent >= 0) & mentions.is_pronoun[links.anaphor]
        for index in links.anaphor[is_resolved].tolist():
            statuses[mentions.spans[index]] = "resolved"
        return statuses

    @cached_property
    def rewrite_thresholds(self) -> dict[str, float]:
        """The minimum confidence for a replacement, by a link's `resolver`."""
        headers = [layer.header for layer in reversed(self.ranked_layers)]
        return {header.name: header.rewrite_threshold for header in headers}

    def get_resolver_annotations(self, doc: Doc) -> dict[str, Annotation]:
        """Return each resolver's and private member's own links, whatever the others decided."""
        component_names = {layer.header.name for layer in self.ranked_layers}
        groups: dict[str, list[Layer]] = {}
        for layer in self.layers:
            name, role = layer.header.name, layer.header.role
            # A private copy that still shares its name with a component is the same method.
            if role == "resolver" or (role == "member" and name not in component_names):
                groups.setdefault(name, []).append(layer)
        return {
            name: self._fit_to_doc(_combine_layers(layers[::-1]), doc)
            for name, layers in groups.items()
        }

    def _fit_to_doc(self, annotation: Annotation, doc: Doc) -> Annotation:
        needs_fit = self._is_retokenized and len(annotation.links)
        return fit_to_tokens(annotation, doc) if needs_fit else annotation


def read_resolution(doc: Doc) -> Resolution | None:
    """Return the Doc's results, or None if no resolver ran. They are decoded only once."""
    return get_cached_view(doc, TOPIC, _build_resolution)


def _build_resolution(doc: Doc) -> Resolution | None:
    layers = read_layers(doc)
    return Resolution(doc, layers) if layers else None


def _disambiguate_member_names(layers: list[Layer]) -> None:
    """Rename a private member `<selector>/<member>` if another method has its name."""
    headers = [layer.header for layer in layers]
    signatures = {header.name: header.signature for header in headers if header.role != "member"}
    new_names: dict[str, str] = {}
    for layer, header in zip(layers, headers, strict=True):
        if header.role == "selector" and new_names:
            layer.header = header._replace(members=[new_names.get(n, n) for n in header.members])
            new_names = {}
        elif (
            header.role == "member"
            and signatures.setdefault(header.name, header.signature) != header.signature
        ):
            new_names[header.name] = f"{layer.record.name}/{header.name}"
            layer.header = header._replace(name=new_names[header.name])


def _combine_layers(ranked_layers: list[Layer]) -> Annotation:
    if len(ranked_layers) == 1:
        return ranked_layers[0].annotation
    annotations = []
    decided: set[Offsets] = set()
    weighed_names: set[str] = set()
    for layer in ranked_layers:
        if layer.header.name in weighed_names and not layer.header.is_external:
            continue
        mentions, links = layer.annotation.mentions, layer.annotation.links
        is_open = np.array([span not in decided for span in mentions.spans], dtype=bool)
        annotations.append(Annotation(mentions, links.take(is_open[links.anaphor])))
        # A selector that leaves an anaphor without a link has decided that too.
        if layer.header.role == "selector":
            decided.update(layer.pronouns, (row.anaphor for row in layer.withheld))
            weighed_names.update(layer.header.members)
    return merge_annotations(annotations)
