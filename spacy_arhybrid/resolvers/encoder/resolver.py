"""The ranker, with a frozen encoder's attention and hidden states as more evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...annotation import Annotation
from ...arrays import Ints, mark_run_starts
from ...discourse import Discourse
from ...discourse.descriptions.swapping import swap_genders
from ..ranker.features import build_first_batch
from ..ranker.network import CandidateBatch, CandidateScores
from ..ranker.optimization import Hyperparameters
from ..ranker.resolver import Ranker, build_annotation
from ..supervision import LabeledDiscourse
from .backbone import ROBERTA_BASE, Encoder, EncoderInput, WindowOutput
from .evidence import add_evidence

# The encoder skips a pronoun whose draft link has at least this confidence.
SKIP_CONFIDENCE = 0.97
# The context of any other pronoun, in words: before it, the extension to a sentence start, and
# after it within its sentence.
_LEFT_CONTEXT, _MAX_EXTENSION, _RIGHT_CONTEXT = 100, 15, 30
_SKIP_EXPLANATION = "not read, as the other members were sure"


@dataclass(frozen=True)
class _BatchBuilder:
    encoder: Encoder
    cache: Path | None

    def __call__(self, discourse: Discourse) -> CandidateBatch:
        targets = discourse.mentions.head[discourse.pronouns]
        windows = self.encoder.read(
            *EncoderInput.from_docs(discourse.docs), targets, cache=self.cache
        )
        return add_evidence(discourse, discourse.derive(build_first_batch), windows)[0]


def _encode_contexts(
    encoder: Encoder, discourse: Discourse, targets: Ints
) -> Iterator[WindowOutput]:
    """Encode only the context of the token rows `targets`."""
    tokens, words = discourse.tokens, EncoderInput.from_docs(discourse.docs)
    doc_start = tokens.doc.searchsorted(tokens.doc[targets])
    earliest = np.maximum(targets - _LEFT_CONTEXT, doc_start)
    starts = np.maximum(
        tokens.sentence.searchsorted(tokens.sentence[earliest]), earliest - _MAX_EXTENSION
    )
    sentence_end = tokens.sentence.searchsorted(tokens.sentence[targets], side="right")
    boundaries = np.bincount(starts, minlength=len(tokens) + 1)
    boundaries -= np.bincount(
        np.minimum(sentence_end, targets + _RIGHT_CONTEXT), minlength=len(boundaries)
    )
    is_kept = boundaries.cumsum()[:-1] > 0
    kept = is_kept.nonzero()[0]
    skipped = kept - np.arange(len(kept))
    segments = (mark_run_starts(skipped) | mark_run_starts(tokens.doc[kept])).cumsum()
    for window in encoder.read(
        [words.words[row] for row in kept.tolist()],
        words.spaces[kept],
        segments,
        words.sentence_starts[kept],
        kept.searchsorted(words.focus[is_kept[words.focus]]),
        kept.searchsorted(targets),
    ):
        yield window.shift_indices(int(skipped[window.start]))


class EncoderRanker(Ranker):
    """`encoder` is the name of roberta-base on huggingface.co, or a directory with a copy."""

    is_second_pass = True
    runtime_extra = "encoder"
    initial_hyperparameters = Hyperparameters(
        width=96,
        product_width=48,
        epochs=2,
        learn_rate=0.004,
        weight_decay=0.03,
        feature_dropout=0.3,
    )

    def __init__(self, encoder: str = ROBERTA_BASE) -> None:
        super().__init__()
        self.encoder = encoder

    @property
    def settings(self) -> dict[str, Any]:
        return {"encoder": self.encoder}

    def prepare(self) -> None:
        self._batch_builder.encoder.load()

    @property
    def _batch_builder(self) -> _BatchBuilder:
        return _BatchBuilder(Encoder(self.encoder), self.cache_directory)

    def build_batch(self, discourse: Discourse) -> CandidateBatch:
        return discourse.derive(self._batch_builder)

    def fit(self, examples: Sequence[LabeledDiscourse], seed: int = 0) -> None:
        """Train on gender-swapped copies too, to reduce the encoder's gender bias."""
        swapped = [replace(e, discourse=e.discourse.derive(swap_genders)) for e in examples]
        super().fit([*examples, *swapped], seed)

    def refine(self, discourse: Discourse, draft: Annotation) -> Annotation:
        """Resolve the pronouns with a low confidence in `draft`, and keep its other links."""
        pronouns, pairs = discourse.pronouns, discourse.pairs
        if not len(pronouns):
            return self.resolve(discourse)
        confidence, antecedent = np.nan_to_num(draft.confidences), draft.antecedent_indices
        is_drafted = antecedent[pairs.pronoun] == pairs.candidate
        has_draft = np.bincount(pairs.owner, is_drafted, len(pronouns))
        is_confident = has_draft * confidence[pronouns] >= SKIP_CONFIDENCE
        targets = discourse.mentions.head[pronouns[~is_confident]]
        windows = _encode_contexts(self._batch_builder.encoder, discourse, targets)
        batch, is_encoded = add_evidence(discourse, discourse.derive(build_first_batch), windows)
        # A confident pronoun at the start of a segment was encoded without its context.
        is_encoded &= ~is_confident

        def keep_draft(scores: CandidateScores) -> CandidateScores:
            links = np.where(is_encoded[pairs.owner], scores.pairs, is_drafted)
            return CandidateScores(links, scores.none * is_encoded[:, None])

        if is_encoded.any():
            probabilities = self._run_passes(discourse, batch, keep_draft)
        else:
            probabilities = CandidateScores(is_drafted.astype(float), np.zeros((len(pronouns), 2)))
        links = build_annotation(discourse, probabilities).links
        is_skipped = ~is_encoded[pronouns.searchsorted(links.anaphor)]
        links = replace(
            links,
            confidence=np.where(is_skipped, confidence[links.anaphor], 1) * links.confidence,
            explanation=np.where(is_skipped, _SKIP_EXPLANATION, links.explanation),
        )
        return Annotation(discourse.spans, links)
