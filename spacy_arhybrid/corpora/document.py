"""A text and its coreference chains, whatever format they came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..annotation import Annotation, LinkRow, Offsets

# Prepended to the key or span-group prefix of chains that a writer would otherwise overwrite.
DISPLACED_PREFIX = "original_"
_NO_CHAINS = Annotation.from_offsets([])


class CorpusError(ValueError):
    """Input that cannot be read, written or paired. The message says where, and why."""


class Syntax(NamedTuple):
    """A file's tags and trees, with one value for each token ("" if it is missing)."""

    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    morphs: list[str]
    # Indices into `Document.tokens`. A root is its own head.
    heads: list[int]
    deps: list[str]


class GapQuestion(NamedTuple):
    """A row of GAP: which of two names, if either, does the pronoun stand for?"""

    pronoun: Offsets
    names: tuple[Offsets, Offsets]
    answers: tuple[bool, bool]
    url: str = ""


class Repair(NamedTuple):
    """A correction that was applied to the input."""

    description: str
    location: str


class ChainSource(NamedTuple):
    """Which of a file's sets of chains was read."""

    file: str
    # The JSON key or span-group prefix. Empty for a format that holds one set.
    name: str = ""
    is_prediction: bool = False
    # Whether the caller named the set.
    is_explicit: bool = False
    other_names: tuple[str, ...] = ()


class SourceLines(NamedTuple):
    """A document's lines in a CoNLL-2012 or CoNLL-U file."""

    format: str
    lines: list[str]
    # Indices into `lines`: of `#begin document` or `# newdoc`, and of each token.
    header_index: int | None
    word_indices: list[int]
    # The value of the `# global.Entity` in force.
    entity_fields: str | None
    # The document as it was read.
    document: Document


class _ClustersKeyword(type):
    """Accepts `Document(clusters=...)`. A dataclass field cannot share a property's name."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if "clusters" in kwargs:
            kwargs["annotation"] = kwargs.pop("clusters")
        return super().__call__(*args, **kwargs)


@dataclass
class Document(metaclass=_ClustersKeyword):
    """Gold annotation or a system's output for one text, all in character offsets.

    Readers return chains that are not empty, are in text order, and share no mention.
    """

    id: str
    text: str
    # The chains, links and heads. The constructor also takes the chains as lists of offsets.
    annotation: Annotation = field(default=_NO_CHAINS, compare=False)
    # False where only some entities are marked, so that an unmarked pronoun says nothing.
    complete: bool = True
    genre: str | None = None
    # In CoNLL-2012, the number of a document's part. The id then ends in "_<part>".
    part: int | None = None

    # The file's tokens, without white space, and the index of each sentence's first token.
    tokens: list[Offsets] | None = None
    sentence_starts: list[int] | None = None
    syntax: Syntax | None = None

    # By mention, where the file states it.
    entity_types: dict[Offsets, str] = field(default_factory=dict)
    # A discontinuous mention is keyed by the span from its first word to its last.
    pieces: dict[Offsets, tuple[Offsets, ...]] = field(default_factory=dict)
    # The speaker of each turn, in text order. A Doc has them in `doc.spans["speakers"]`.
    speakers: dict[Offsets, str] = field(default_factory=dict)

    gap: GapQuestion | None = None
    # A system's answers to `gap`, where it gives rows and not chains. None is no answer.
    gap_answers: tuple[bool | None, bool | None] | None = None

    # The file and line where the document begins, for messages.
    source: str = field(default="", compare=False)
    repairs: list[Repair] = field(default_factory=list, compare=False)
    # Messages about the whole corpus, such as skipped files. `describe_repairs` reports each once.
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # Whether `complete` comes from the file or the caller, and not from a default or detection.
    completeness_stated: bool = field(default=False, compare=False, repr=False)
    # Whether `complete` is False by detection, in this run or in the one that wrote the file.
    completeness_detected: bool = field(default=False, compare=False, repr=False)
    chain_source: ChainSource | None = field(default=None, compare=False, repr=False)
    # By token: the file's spelling of a word with an escape, such as "-LRB-".
    escaped_words: dict[Offsets, str] = field(default_factory=dict, compare=False, repr=False)
    # Set on the placeholder of a record that a system failed on. `read` never returns one.
    error: str | None = field(default=None, compare=False, repr=False)
    # A hash of the chains that a system predicted, from which `review` detects corrections.
    prediction_digest: str | None = field(default=None, compare=False, repr=False)
    # Whether a CoNLL-U file gave heads, which may equal those of its trees.
    has_stated_heads: bool = field(default=False, compare=False, repr=False)
    # The record, Doc or lines that were read. A writer of that format keeps their other content.
    original: dict[str, Any] | Doc | SourceLines | None = field(
        default=None, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        if not isinstance(self.annotation, Annotation):
            self.set_annotation(self.annotation)

    def __eq__(self, other: object) -> bool:
        names = ["clusters", "links", "heads", "split_antecedents"]
        names += [f.name for f in fields(self) if f.compare]
        return isinstance(other, Document) and all(
            getattr(self, name) == getattr(other, name) for name in names
        )

    @property
    def clusters(self) -> list[list[Offsets]]:
        return self.annotation.sorted_clusters

    @property
    def links(self) -> list[LinkRow] | None:
        """None where a system gives only chains."""
        return self.annotation.rows if self.annotation.has_links else None

    @property
    def split_antecedents(self) -> dict[Offsets, tuple[Offsets, ...]]:
        """The antecedents of each anaphor that has several, also where `links` is None."""
        antecedents: dict[Offsets, set[Offsets]] = {}
        for row in self.annotation.rows:
            if self.get_text(row.anaphor).strip() and self.get_text(row.antecedent).strip():
                antecedents.setdefault(row.anaphor, set()).add(row.antecedent)
        return {
            anaphor: tuple(sorted(parts))
            for anaphor, parts in antecedents.items()
            if len(parts) > 1
        }

    @property
    def heads(self) -> dict[Offsets, Offsets]:
        return self.annotation.mentions.heads

    @property
    def location(self) -> str:
        """How a message names this document."""
        if self.source and not self.id:
            return self.source
        return f"{self.source}: document {self.id!r}" if self.source else f"document {self.id!r}"

    @property
    def mentions(self) -> list[Offsets]:
        return [mention for chain in self.clusters for mention in chain]

    def get_text(self, offsets: Offsets) -> str:
        return self.text[offsets[0] : offsets[1]]

    def with_tokens(self, other: Document) -> Document:
        """Return a copy with the tokens, sentences and trees of `other`."""
        starts = other.sentence_starts
        return replace(self, tokens=other.tokens, sentence_starts=starts, syntax=other.syntax)

    def set_annotation(
        self,
        clusters: Sequence[Sequence[Offsets]],
        links: Iterable[LinkRow] | None = None,
        heads: Mapping[Offsets, Offsets] | None = None,
        split_antecedents: Mapping[Offsets, Iterable[Offsets]] | None = None,
    ) -> None:
        """Replace `annotation`. It cannot hold an empty chain, so each one is a repair.

        `split_antecedents` applies if `links` is None, as links state their own.
        """
        rows = links
        if rows is None:
            splits = (split_antecedents or {}).items()
            rows = [LinkRow(anaphor, part) for anaphor, parts in splits for part in parts]
        annotation = Annotation.from_offsets(clusters, rows, heads)
        self.annotation = replace(annotation, has_links=links is not None)
        for cluster in clusters:
            if not cluster:
                self.add_repair("an empty chain was left out")

    def set_completeness(self, complete: bool | None) -> None:
        """Record a statement that the gold is complete or partial. None is no statement."""
        if complete is not None:
            self.complete, self.completeness_stated = complete, True
            self.completeness_detected = False

    def add_repair(self, description: str, location: str = "") -> None:
        self.repairs.append(Repair(description, location or self.location))


def describe_repairs(documents: Iterable[Document]) -> list[str]:
    """Return the documents' notes, and each kind of repair with its count and first location."""
    notes: dict[str, None] = {}
    locations_by_repair: dict[str, list[str]] = {}
    for document in documents:
        notes |= dict.fromkeys(document.notes)
        for repair, location in document.repairs:
            locations_by_repair.setdefault(repair, []).append(location)
    return [*notes] + [
        f"Repaired ({len(locations)}): {repair}. First at {locations[0]}"
        for repair, locations in locations_by_repair.items()
    ]
