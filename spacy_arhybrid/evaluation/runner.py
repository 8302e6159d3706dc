"""A pipeline's resolvers and selectors, run apart from the components that parse."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from spacy.language import Language
from spacy.tokens import Doc

from .. import corpora
from ..annotation import read_span_groups, write_span_groups
from ..corpora import Document
from ..corpora.doc_gold import remove_source
from ..corpora.docs import GOLD_PREFIX
from ..pipeline.batching import BatchedPipe
from ..pipeline.component import LinkingComponent
from ..pipeline.resolver import ResolverComponent
from ..resolvers import BUILT_IN_MEMBERS
from ..selection import PRESETS

# The factory and config of each name that `create_component` takes.
COMPONENTS: dict[str, tuple[str, dict[str, str]]] = {
    **{preset: ("hybrid_selector", {"preset": preset}) for preset in PRESETS},
    "voting": ("voting_selector", {}),
    **{name: (name, {}) for name in ("hybrid_selector", "voting_selector", *BUILT_IN_MEMBERS)},
}


def get_linking_components(nlp: Language) -> list[LinkingComponent]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, LinkingComponent)]


def create_component(nlp: Language, name: str, encoder: str | None = None) -> LinkingComponent:
    """Return a preset, "voting" or a factory, with its shipped weights. It does not join `nlp`.

    `encoder` is a directory with the encoder of the preset "accurate". Other names ignore it.
    """
    if name not in COMPONENTS:
        raise ValueError(f"There is no resolver {name!r}. Choose from: {', '.join(COMPONENTS)}.")
    factory, config = COMPONENTS[name]
    if name == "accurate" and encoder is not None:
        config = {**config, "encoder": encoder}
    component_name = f"shipped {name}" if name in nlp.pipe_names else name
    # A blank pipeline, so that the component takes no members from `nlp`.
    component = cast(
        LinkingComponent, type(nlp)(nlp.vocab).create_pipe(factory, component_name, config=config)
    )
    component.parsing_pipeline = nlp
    return component


def parse_without_resolvers(
    documents: Sequence[Document], nlp: Language, cache: Path | None, *, own_tokens: bool = False
) -> tuple[list[Doc], list[str]]:
    """Return the parsed texts without gold chains, and notes on unaligned gold mentions."""
    disabled_names = [name for name, pipe in nlp.pipeline if isinstance(pipe, BatchedPipe)]
    # The cache keeps no span groups or extensions, and so nothing of another coreference system.
    has_external_member = any(
        isinstance(pipe, ResolverComponent) and pipe.resolver.is_external
        for pipe in get_linking_components(nlp)
    )
    with nlp.select_pipes(disable=disabled_names):
        parsed = corpora.parse(
            documents, nlp, None if has_external_member else cache, own_tokens=own_tokens
        )
    for doc in parsed.docs:
        write_span_groups(doc, GOLD_PREFIX, [])
        remove_source(doc, GOLD_PREFIX)
    return parsed.docs, parsed.describe_unaligned()


def run_components(docs: list[Doc], components: Sequence[LinkingComponent]) -> list[Doc]:
    """Run the components over the Docs, in place."""
    for component in components:
        docs = list(component.pipe(docs))
    return docs


def get_external_sources(nlp: Language) -> set[str]:
    """Return the `source` setting of each external resolver or member in `nlp`."""
    members = (m for pipe in get_linking_components(nlp) for m in pipe.members.values())
    return {member.settings["source"] for member in members if member.is_external}


def has_chains(doc: Doc, source: str) -> bool:
    is_set = Doc.has_extension(source) and doc._.get(source) is not None
    return is_set or bool(read_span_groups(doc, source))


def check_external_chains(nlp: Language, docs: Sequence[Doc]) -> list[str]:
    """Return a note for each external source in `nlp` that has no chains on any of `docs`."""
    return describe_missing_sources(
        source
        for source in get_external_sources(nlp)
        if not any(has_chains(d, source) for d in docs)
    )


def describe_missing_sources(sources: Iterable[str]) -> list[str]:
    return [
        f"No document had the chains {source!r} (span groups {source}_N, or doc._.{source}) that "
        "the pipeline reads, so the results are without that system. Add it to the pipeline, "
        "before the component that reads them."
        for source in sorted(sources)
    ]
