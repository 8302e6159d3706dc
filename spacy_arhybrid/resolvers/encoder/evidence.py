"""The frozen encoder's attention and hidden states, as additional inputs of the ranker."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...arrays import Bools
from ...discourse import Discourse
from ..ranker.features import build_mention_inputs
from ..ranker.network import CandidateBatch, Inputs
from .backbone import WindowOutput

# The scales set each input's effective learning rate. The hidden states would overfit first.
_ATTENTION_SCALE = 4
_STATE_SCALE = 0.1


def add_evidence(
    discourse: Discourse, batch: CandidateBatch, windows: Iterable[WindowOutput]
) -> tuple[CandidateBatch, Bools]:
    """Return `batch` with dense inputs from `windows`, and which pronouns were encoded.

    A pronoun's inputs all come from its own window, so they do not depend on the other windows.
    """
    mentions, pairs, pronouns = discourse.mentions, discourse.pairs, discourse.pronouns
    pronoun_words = mentions.head[pronouns]
    # The words that represent a mention: its head, a first name, and a last conjunct.
    anchors = np.stack([mentions.head, discourse.names.given, mentions.position])
    is_encoded = np.zeros(len(pronouns), dtype=bool)
    candidate = pairs.candidate.copy()
    mention_rows, candidate_states = [mentions.rows], []
    pronoun_values, pair_values, pair_rows = [], [], []
    candidate_count = len(mentions)
    for window in windows:
        low, high = pronoun_words.searchsorted([window.first_owned, window.stop])
        is_encoded[low:high] = True
        states = _standardize_states(window.states)
        positions = pronoun_words[low:high] - window.start
        focus = window.focus.searchsorted(pronoun_words[low:high])
        start_attention = np.hstack(
            [window.start_attention[focus], window.outgoing[focus, positions]]
        )
        pronoun_values.append(
            np.hstack([_scale_attention(start_attention), _compress_states(states[positions])])
        )

        rows = np.arange(pairs.starts[low], pairs.starts[high])
        words = anchors[:, pairs.candidate[rows]] - window.start
        is_inside = (words[0] >= 0) & (words[0] < len(states))
        rows, words = rows[is_inside], words[:, is_inside].clip(0, len(states) - 1)
        owner = pairs.owner[rows] - low
        attentions = [
            attention[focus[owner], words].max(0)
            for attention in (window.outgoing, window.incoming)
        ]
        similarity = (states[positions[owner]] * states[words[0]]).mean(2)
        dense = [*map(_scale_attention, attentions), 4 * similarity, np.ones((len(rows), 1))]
        pair_values.append(np.hstack(dense).astype(np.float16))
        pair_rows.append(rows)

        used, inverse = np.unique(pairs.candidate[rows], return_inverse=True)
        candidate[rows] = candidate_count + inverse
        candidate_count += len(used)
        mention_rows.append(used)
        candidate_states.append(_compress_states(states[mentions.head[used] - window.start]))

    if not is_encoded.any():
        return batch, is_encoded
    used, candidate = np.unique(candidate, return_inverse=True)
    candidate_inputs = discourse.derive(build_mention_inputs)[np.concatenate(mention_rows)[used]]
    return CandidateBatch(
        _add_evidence_input(batch.anaphors, is_encoded, pronoun_values),
        _add_evidence_input(candidate_inputs, used >= len(mentions), candidate_states),
        _add_evidence_input(batch.pairs, np.concatenate(pair_rows), pair_values),
        batch.owner,
        candidate,
    ), is_encoded


def _standardize_states(states: Any) -> Any:
    """Return hidden states with unit variance, after clipping RoBERTa's outlier dimensions."""
    clipped = states.astype(np.float32).clip(-1.5, 1.5)
    return clipped / (clipped.std(axis=2, keepdims=True) + 1e-6)


def _scale_attention(quantized: Any) -> Any:
    return quantized * np.float16(_ATTENTION_SCALE / 255)


def _compress_states(states: Any) -> Any:
    return (states[:, -1] * _STATE_SCALE).astype(np.float16)


def _add_evidence_input(inputs: Inputs, rows: Any, parts: list[Any]) -> Inputs:
    dense = np.zeros((len(inputs.categories), parts[0].shape[1]), dtype=np.float16)
    dense[rows] = np.concatenate(parts)
    return inputs.add_dense("encoder_evidence", dense)
