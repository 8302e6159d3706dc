"""`neural_resolver`: word-level coreference (Dobrovolskii 2021) over a fine-tuned encoder.

The encoder reads overlapping windows. Each word gets a kind, a distribution over earlier head
words, and its mention's boundaries. The parse adds agreement, binding and pleonastic "it", and
hints at heads and boundaries.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...annotation import Annotation, MentionKind, Mentions, decode_links
from ...arrays import Bools, Floats, Ints, build_mask, scatter
from ...discourse import Discourse
from ...discourse.alignment import index_by_head
from ...discourse.names import map_name_words_to_heads
from ...manifests import Files, get_subdirectory
from ..base import MemberState, Resolver
from ..supervision import LabeledDiscourse
from .constraints import ClusterConstraints, Options, score_declared_genders
from .conversion import dequantize_weights
from .corrections import correct_options, mark_preferred_words
from .decoding import decode_antecedents
from .probabilities import compute_link_probabilities
from .runtime import encode_words, get_session
from .scorers import (
    BoundaryHints,
    Candidates,
    Scorers,
    WordKind,
    find_boundaries,
    score_antecedents,
)
from .turns import read_words, score_interlocutors
from .windows import WindowShape
lazy from .finetuning import LabeledCandidates, finetune_links, label_candidates
lazy from .updates import prepare_updated_encoder, read_cached_encoder

SIZES = ("small", "base")
_MIN_LINK_PROBABILITY = 0.002


class _Encoding(NamedTuple):
    """The words that the encoder read: their vectors in blocks, and then a value for each."""

    vectors: Iterable[Floats]
    is_forced: Bools
    forms: Ints
    # The word's token row, or -1 if it was inserted.
    rows: Ints


class NeuralResolver(Resolver):
    """`size` "small" holds its encoder. "base" holds an update to the one that `encoder` names."""

    anaphor_kinds = tuple(MentionKind)
    has_confidence = True
    has_trained_boundaries = True
    is_pretrained = True

    def __init__(self, size: str = "small", encoder: str | None = None) -> None:
        if size not in SIZES:
            raise ValueError(f"`size` is one of {', '.join(SIZES)}, and got {size!r}.")
        if encoder and size == "small":
            raise ValueError(
                "The size 'small' has its own encoder. Drop `encoder`, or set `size` to 'base'."
            )
        self.size, self.encoder = size, encoder
        self._state = MemberState()

    @property
    def settings(self) -> dict[str, Any]:
        return {"size": self.size} | ({} if self.size == "small" else {"encoder": self.encoder})

    @property
    def variant(self) -> str:
        return f"{self.method}-{self.size}"

    def get_state(self) -> MemberState:
        return self._state

    def load_state(self, state: MemberState) -> None:
        saved_size = "small" if state.files else "base"
        if state.weights and saved_size != self.size:
            raise ValueError(
                f"The saved neural_resolver has the size '{saved_size}', not '{self.size}'. Set "
                f"`size` to '{saved_size}', or add a new component."
            )
        self._state = state
        self.__dict__.pop("_scorers", None)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_scorers"}

    def prepare(self) -> None:
        if not self._state.weights:
            raise ValueError(
                f"neural_resolver has no weights of size '{self.size}'. Train and export them as "
                "scripts/neural/README.md describes."
            )
        self._prepare_cache()

    def resolve(self, discourse: Discourse) -> Annotation:
        tokens = discourse.tokens
        if not len(tokens):
            return discourse.annotate()
        encoding = discourse.derive(_get_training_encodings).get(self._encoder_id)
        candidates, span_keys, forms = self._find_candidates(
            discourse, encoding or self._encode_words(discourse)
        )
        word_heads = map_name_words_to_heads(tokens, discourse.mentions, discourse.names)
        candidates = _select_one_per_head(candidates, word_heads)
        heads = word_heads[candidates.word]

        # The table knows "US" from "us", and "mine" from "a mine".
        rows, noun = index_by_head(discourse)[heads], MentionKind.NOUN.value
        kinds = np.minimum(np.append(discourse.spans.kind, noun)[rows], noun)
        options = _find_antecedents(discourse, candidates, forms)
        is_pleonastic = np.append(discourse.pleonastic, False)[rows]
        empty = np.maximum(candidates.kind_probabilities[:, WordKind.NONE], is_pleonastic)
        antecedents = correct_options(discourse, heads, options, empty)
        constraints = ClusterConstraints.from_discourse(discourse, heads)
        links = decode_antecedents(kinds.tolist(), antecedents, empty, constraints)

        is_used = build_mask(len(kinds) + 1, np.append(links.anaphor, links.antecedent))[:-1]
        used, heads = candidates.take(is_used), heads[is_used]
        hints = _build_boundary_hints(discourse, heads, rows[is_used])
        first, last = find_boundaries(used, span_keys, hints)
        # The extent of a speaker's label is known.
        is_label = tokens.is_speaker[heads] & (hints.first >= 0)
        first, last = np.where(is_label, (hints.first, hints.last), (first, last))
        mentions = Mentions(
            tokens.doc[heads],
            tokens.start[np.minimum(first, heads)],
            tokens.end[np.maximum(last, heads)],
            tokens.start[heads],
            tokens.end[heads],
            kinds[is_used],
            np.zeros_like(heads),
        )
        return decode_links(mentions, [links.reindex(is_used.cumsum() - 1)])

    def fit(self, examples: Sequence[LabeledDiscourse], seed: int = 0) -> None:
        """Fine-tune the layers that score links. The encoder stays as it is."""
        documents: list[LabeledCandidates] = []
        for example in examples:
            discourse = example.discourse
            encodings = discourse.derive(_get_training_encodings)
            if self._encoder_id not in encodings:
                encoding = self._encode_words(discourse)
                blocks = [block.astype(np.float16) for block in encoding.vectors]
                encodings[self._encoder_id] = encoding._replace(vectors=blocks)
            encoding = encodings[self._encoder_id]
            candidates, _, forms = self._find_candidates(discourse, encoding)
            words = _index_words(discourse, encoding.rows)[candidates.word]
            vectors = np.concatenate(list(encoding.vectors))[words]
            documents += label_candidates(example, candidates, vectors, forms)
        trained = finetune_links(self._read_scorer_weights(), documents, seed)
        weights = {k: v for k, v in self._state.weights.items() if not k.startswith("scorers/")}
        weights |= {f"scorers/{name}": weight for name, weight in trained.items()}
        self.load_state(replace(self._state, weights=weights))

    @property
    def _encoder_id(self) -> str:
        return str(self._state.parameters["encoder_id"])

    def _encode_words(self, discourse: Discourse) -> _Encoding:
        session = get_session(self._encoder_id, self._load_encoder_files)
        words, rows = read_words(discourse)
        texts = [session.piece_encoder.encode_text(*text) for text in words]
        is_pronoun = np.concatenate([text.is_pronoun for text in texts])
        return _Encoding(
            encode_words(session, texts, WindowShape(*self._state.parameters["window"])),
            is_pronoun | mark_preferred_words(discourse)[rows],
            np.concatenate([text.forms for text in texts]),
            rows,
        )

    def _find_candidates(
        self, discourse: Discourse, encoding: _Encoding
    ) -> tuple[Candidates, Floats, Ints]:
        """Return the candidates, and each token's key as a boundary and its form."""
        vectors, is_forced, forms, rows = encoding
        candidates, span_keys = self._scorers.find_candidates(vectors, is_forced)
        if not discourse.tokens.turns.items:
            return candidates, span_keys, forms
        # Inserted words are only context.
        indices, token_rows = _index_words(discourse, rows), rows[candidates.word]
        candidates = replace(candidates, word=token_rows).take(token_rows >= 0)
        return candidates, span_keys[indices], forms[indices]

    def _read_scorer_weights(self) -> dict[str, Floats]:
        return dequantize_weights(get_subdirectory(self._state.weights, "scorers"))

    @cached_property
    def _scorers(self) -> Scorers:
        return Scorers(self._read_scorer_weights())

    def _prepare_cache(self) -> Path | None:
        update = get_subdirectory(self._state.weights, "update")
        return (
            prepare_updated_encoder(update, self._state.parameters, self.encoder)
            if update
            else None
        )

    def _load_encoder_files(self) -> Files:
        directory = self._prepare_cache()
        return read_cached_encoder(directory) if directory else self._state.files


def _get_training_encodings(discourse: Discourse) -> dict[str, _Encoding]:
    """Return the encodings that `fit` keeps on a table, by encoder, so that folds share them."""
    return {}


def _index_words(discourse: Discourse, rows: Ints) -> Ints:
    """Return the index of each token's word. A hidden token gets that of the last word."""
    return scatter(len(discourse.tokens), rows[rows >= 0], (rows >= 0).nonzero()[0])


def _select_one_per_head(candidates: Candidates, heads: Ints) -> Candidates:
    """Keep the most probable of the candidates that have the same value in `heads`."""
    order = np.argsort(candidates.kind_probabilities[:, WordKind.NONE], kind="stable")
    rows = order[np.unique(heads[candidates.word[order]], return_index=True)[1]]
    return candidates if len(rows) == len(order) else candidates.take(np.sort(rows))


def _build_boundary_hints(discourse: Discourse, heads: Ints, rows: Ints) -> BoundaryHints:
    """`rows` holds the parser's mention at each of the token rows `heads`, or -1."""
    tokens, mentions = discourse.tokens, discourse.mentions
    # The appended value is for a head at which the parse has no mention.
    first, last, root = (
        np.append(c, -1)[rows] for c in (mentions.first, mentions.last, mentions.head)
    )
    depths = tokens.subtrees.depth
    segments = tokens.paragraph
    if tokens.turns.dialogues:
        # No mention leaves or enters a label.
        segments = 4 * segments + np.select(
            [tokens.is_speaker, tokens.is_field, tokens.turns.is_markup], [1, 2, 3]
        )
    return BoundaryHints(segments, depths, depths[np.where(root < 0, heads, root)], first, last)


def _find_antecedents(
    discourse: Discourse, candidates: Candidates, forms: Ints
) -> Iterator[Options]:
    for rows, columns, scores in score_antecedents(candidates, discourse.tokens.doc, forms):
        if discourse.genders:
            scores += score_declared_genders(
                discourse, candidates.word[rows], candidates.word[columns]
            )
        if discourse.tokens.turns.items:
            scores += score_interlocutors(
                discourse, candidates.word[rows], candidates.word[columns]
            )
        probabilities = compute_link_probabilities(scores)
        row_indices, column_indices = (probabilities > _MIN_LINK_PROBABILITY).nonzero()
        values = probabilities[row_indices, column_indices].tolist()
        options = list(zip((column_indices + columns.start).tolist(), values, strict=True))
        bounds = row_indices.searchsorted(np.arange(len(scores) + 1)).tolist()
        yield from (options[start:end] for start, end in pairwise(bounds))
