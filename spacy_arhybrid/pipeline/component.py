"""The base of the resolver and selector components: writing layers, and saving."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation import (
    Annotation,
    LayerHeader,
    Mentions,
    Role,
    clear_cached_views,
    write_layers,
    write_singleton_candidates,
    write_span_groups,
)
from ..discourse import Discourse
from ..discourse.lexicon import Lexicon, load_lexicon
from ..discourse.singletons import find_singleton_candidates
from ..discourse.views import map_annotations_to_source
from ..manifests import MANIFEST_NAME, encode_json, write_directory
from ..resolvers import Resolver
from ..resolvers.members import serialize_member
from . import saving
from .batching import BatchedPipe
from .extensions import LINK_EXTENSIONS, claim_extensions, get_chains
from .saving import SavedComponent
from .settings import Settings
from .sharing import Batch, DiscourseSource


class LinkingComponent(BatchedPipe):
    """A component that links anaphors. Subclasses implement prediction and their state."""

    factory: str

    def __init__(self, nlp: Language, name: str, settings: Settings, **state_settings: Any) -> None:
        claim_extensions(LINK_EXTENSIONS)
        self.name = name
        self.settings = settings
        # Its parser reads the passages that have markup again.
        self.parsing_pipeline = nlp
        # The settings that choose the initial state, which a saved state replaces.
        self.state_settings = state_settings
        new_source = DiscourseSource(settings.normalized_genders, load_lexicon())
        sources = (pipe.source for _, pipe in nlp.components if isinstance(pipe, LinkingComponent))
        self.source: DiscourseSource = next((s for s in sources if s == new_source), new_source)
        self.source.user_count += 1

    @property
    def members(self) -> dict[str, Resolver]:
        raise NotImplementedError

    def predict(self, discourse: Discourse) -> Sequence[tuple[LayerHeader, Annotation]]:
        """Return the layers to store: those of any private members, then the component's own."""
        raise NotImplementedError

    def get_tables(self) -> list[dict[str, Any]]:
        """Return the `SavedComponent.tables`."""
        raise NotImplementedError

    def load_saved(self, saved: SavedComponent) -> None:
        """Take the saved members and tables, or raise a ValueError if a setting conflicts."""
        raise NotImplementedError

    def annotate(self, docs: list[Doc]) -> None:
        batch = self.source.get_batch(docs, self.parsing_pipeline)
        layers = self.predict(batch.discourse)
        write_layers(batch.docs, self.name, batch.map_to_source(layers))
        _, final = layers[-1]
        candidates = _map_singleton_candidates(batch, final) if self.settings.singletons else None
        write_singleton_candidates(batch.docs, self.name, candidates)
        for doc in docs:
            # The table may have written to an unmerged copy of the Doc.
            clear_cached_views(doc)
            if prefix := self.settings.spans_prefix:
                write_span_groups(doc, prefix, [chain.mentions for chain in get_chains(doc)])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return saving.pack_files(self._serialize_state())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        origin = f"The data for '{self.name}'"
        return self._restore_state(saving.unpack_component(data, origin), origin)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_directory(Path(path), self._serialize_state())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore_state(saving.read_component(Path(path)), str(path))

    def build_header(self, name: str, role: Role, member: Resolver | None = None) -> LayerHeader:
        """Return the header of the layer of `member`, or else of the selector itself."""
        members = [member] if member else self.members.values()
        return LayerHeader(
            name=name,
            role=role,
            factory=member.method if member else self.factory,
            settings=member.settings if member else {},
            genders=self.source.genders,
            signature=self._compute_signature(member) if member else "",
            anaphor_kinds=sorted({int(kind) for m in members for kind in m.anaphor_kinds}),
            is_external=bool(member and member.is_external),
            members=[],
            threshold=0.0,
            rewrite_threshold=self.settings.rewrite_threshold,
        )

    def update_header(self, header: LayerHeader) -> LayerHeader:
        """Return the component's own header with its present name and thresholds.

        spaCy sets `name` when it takes a component from another pipeline.
        """
        return header._replace(
            name=self.name,
            threshold=self.settings.threshold,
            rewrite_threshold=self.settings.rewrite_threshold,
        )

    def use_lexicon(self, lexicon: Lexicon, members: dict[str, Resolver]) -> None:
        """Build tables with `lexicon`, or raise a ValueError if a member learned with another."""
        for name, member in members.items():
            if member.lexicon_hashes not in (None, lexicon.hashes):
                raise ValueError(
                    f"The member '{name}' was trained with another lexicon than '{self.name}' has. "
                    "Train it again with `arhybrid train --from-scratch`."
                )
        self._replace_source(self.source.genders, lexicon)

    def check_factory(self, saved: SavedComponent, origin: str) -> None:
        if saved.factory != self.factory:
            raise ValueError(
                f"{origin} was saved by a {saved.factory}. Load it into one, not into a "
                f"{self.factory}."
            )

    def _serialize_state(self) -> dict[str, bytes]:
        genders, lexicon = self.source.genders, self.source.lexicon
        hashes = saving.hash_settings(self.state_settings)
        return saving.serialize_component(
            SavedComponent(self.factory, genders, hashes, self.members, self.get_tables(), lexicon)
        )

    def _restore_state(self, saved: SavedComponent, origin: str) -> Self:
        self.check_factory(saved, origin)
        # Settings come from the config, but its file format corrupts names such as "Ke$ha".
        if saving.hash_setting(self.source.genders) == saving.hash_setting(saved.genders):
            self._replace_source(saved.genders, self.source.lexicon)
        self.load_saved(saved)
        return self

    def _replace_source(self, genders: dict[str, list[str]], lexicon: Lexicon) -> None:
        if (source := DiscourseSource(genders, lexicon, user_count=1)) != self.source:
            self.source.user_count -= 1
            self.source = source

    def _compute_signature(self, member: Resolver) -> str:
        """Return a hash that is equal for two members with the same settings and weights."""
        description = serialize_member(member)[MANIFEST_NAME] + encode_json(self.source.genders)
        return blake2b(description, digest_size=8).hexdigest()


def _map_singleton_candidates(batch: Batch, final: Annotation) -> Mentions:
    """Return the singleton candidates, in the offsets of `batch.docs`."""
    discourse = batch.discourse
    rows = find_singleton_candidates(discourse, final)
    # The mapping removes the link of each mention that is code or a URL.
    [mapped] = map_annotations_to_source(batch.views, [discourse.annotate(non_referential=rows)])
    return mapped.mentions.take(mapped.links.anaphor)
