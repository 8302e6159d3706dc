"""Speaker turns, from and to the per-token labels that corpus files have."""

from collections.abc import Sequence
from itertools import groupby

from .document import Document, Offsets
from .words import find_token_range

# "[SPL]" is the label of special tokens in files of word pieces.
_NO_SPEAKER_LABELS = frozenset(("", "-", "_", "[SPL]"))


def group_turns(tokens: Sequence[Offsets], labels: Sequence[str]) -> dict[Offsets, str]:
    """Return a turn for each run of `tokens` that have the same speaker in `labels`."""
    turns = {}
    for label, run in groupby(zip(tokens, labels, strict=True), key=lambda pair: pair[1].strip()):
        if label not in _NO_SPEAKER_LABELS:
            run_tokens = [token for token, _ in run]
            turns[run_tokens[0][0], run_tokens[-1][1]] = label
    return turns


def list_token_speakers(document: Document, default: str = "-") -> list[str]:
    """Return the speaker of each of the document's tokens, or `default` outside any turn."""
    tokens = document.tokens or []
    labels = [default] * len(tokens)
    for turn, speaker in document.speakers.items():
        indices = find_token_range(tokens, turn)
        labels[indices.start : indices.stop] = [speaker] * len(indices)
    return labels
