"""A system's output on one document, with a trace of its work if the system is one of ours."""

from dataclasses import dataclass, field, replace

from spacy.tokens import Doc

from ..annotation import (
    Annotation,
    Layer,
    LayerHeader,
    merge_annotations,
    read_records,
    read_resolution,
    singletons,
)
from ..corpora import Document, Offsets


@dataclass(frozen=True)
class Trace:
    """A component's intermediate results, from which causes are derived."""

    # Its method, settings and role.
    header: LayerHeader
    pronouns: set[Offsets]
    non_referential: set[Offsets]
    withheld: dict[Offsets, Offsets]
    # A selector's members, but for the one that links no third-person pronouns.
    members: dict[str, Output] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Output:
    document: Document
    trace: Trace | None = None
    # A selector's member is evaluated only at the pronoun level.
    levels: tuple[str, ...] = ("pronoun", "chain")

    @property
    def neural_member(self) -> Output | None:
        """The output of `neural_resolver`, if that is this system or one of its members."""
        outputs = [self, *self.trace.members.values()] if self.trace else []
        return next(
            (o for o in outputs if o.trace and o.trace.header.factory == "neural_resolver"), None
        )


def read_outputs(gold: Document, doc: Doc) -> dict[str, Output]:
    """Return the output of each component that ran on `doc`, in order of precedence.

    The links of a `nominal_resolver` count toward the chains of the components beside it.
    """
    if (resolution := read_resolution(doc)) is None:
        return {}
    names_with_singletons = {record.name for record in read_records(doc, singletons.TOPIC)}
    # A Doc that was joined from several has a layer for each part.
    layers_by_name: dict[tuple[str, str], list[Layer]] = {}
    for layer in resolution.layers:
        layers_by_name.setdefault((layer.record.name, layer.header.name), []).append(layer)
    components = {
        top.header.name: layers_by_name[top.record.name, top.header.name]
        for top in resolution.ranked_layers
    }
    member_names = {name for layers in components.values() for name in layers[0].header.members}
    nominal = [layer for layer in resolution.ranked_layers if not layer.header.resolves_pronouns]

    outputs = {}
    for name, layers in components.items():
        top = layers[0]
        if not top.header.resolves_pronouns:
            continue
        member_layers = {
            m: layers_by_name.get((top.record.name, m)) or components.get(m)
            for m in top.header.members
        }
        members = {
            m: _build_member_output(gold, layers_of_member)
            for m, layers_of_member in member_layers.items()
            if layers_of_member and layers_of_member[0].header.resolves_pronouns
        }
        if name in member_names:
            outputs[name] = _build_member_output(gold, layers)
        else:
            noun_layers = [n for n in nominal if n.header.name not in top.header.members]
            annotation = _merge_layers(layers + noun_layers)
            if name in names_with_singletons:
                annotation = singletons.add_singletons(annotation, doc)
            outputs[name] = Output(_build_document(gold, annotation), _build_trace(layers, members))
    return outputs or {
        name: Output(_build_document(gold, _merge_layers(layers)), None, ("chain",))
        for name, layers in components.items()
    }


def add_member_outputs(outputs: dict[str, Output]) -> dict[str, Output]:
    """Return `outputs`, followed by each selector's members as separate systems."""
    all_outputs = dict(outputs)
    for selector, output in outputs.items():
        for name, member in output.trace.members.items() if output.trace else ():
            if _get_signature(all_outputs.setdefault(name, member)) != _get_signature(member):
                all_outputs[f"{selector}/{name}"] = member
    return all_outputs


def _get_signature(output: Output) -> str | None:
    return output.trace.header.signature if output.trace else None


def _build_member_output(gold: Document, layers: list[Layer]) -> Output:
    document = _build_document(gold, _merge_layers(layers))
    return Output(document, _build_trace(layers, {}), ("pronoun",))


def _merge_layers(layers: list[Layer]) -> Annotation:
    annotations = [layer.annotation for layer in layers]
    return merge_annotations(annotations) if len(layers) > 1 else annotations[0]


def _build_document(gold: Document, annotation: Annotation) -> Document:
    # The heads are the parser's, on which no score may depend.
    mentions = annotation.mentions.without_heads
    return Document(gold.id, gold.text, replace(annotation, mentions=mentions))


def _build_trace(layers: list[Layer], members: dict[str, Output]) -> Trace | None:
    if layers[0].header.is_external:
        return None
    return Trace(
        header=layers[0].header,
        pronouns={pronoun for layer in layers for pronoun in layer.pronouns},
        non_referential={pronoun for layer in layers for pronoun in layer.non_referential},
        withheld={link.anaphor: link.antecedent for layer in layers for link in layer.withheld},
        members=members,
    )
