"""Reads a Doc's turns from its span group, or else from its text."""

from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ...annotation.text import get_text
from .dialogue import Dialogue, Field, Participant, Turn, overlay_turns, split_name
from .labels import Label, LabelClassifier, LabelKind, find_labels
from .messages import find_message_turns
from .speakers import find_speaker_names
from .transcripts import build_labeled_turns, find_voice_turns

SPEAKERS_KEY = "speakers"


def find_dialogue(doc: Doc, classify: LabelClassifier) -> Dialogue:
    """Return the turns and fields of `doc`. Raises a ValueError for an invalid span group."""
    text = get_text(doc)
    labels = find_labels(text, classify)
    if spans := doc.spans.get(SPEAKERS_KEY):
        turns = _read_span_turns(spans, labels)
    else:
        turns = _unify_names(_read_text_turns(text, labels, classify), classify)
    speaker_labels = {turn.speaker.label for turn in turns}
    fields = [
        Field(label.start, label.offsets, label.value)
        for label in labels
        if label.has_colon and label.offsets not in speaker_labels
    ]
    return Dialogue(turns, fields)


def _read_span_turns(spans: Iterable[Span], labels: Sequence[Label]) -> list[Turn]:
    """Return a turn for each span. One that lies in another span interrupts it."""
    labels_by_offset = {
        offset: label
        for label in labels
        for offset in (label.start, label.offsets[0], label.value[0], label.value[0] + 1)
    }
    layers: list[list[Turn]] = []
    for span in sorted(spans, key=lambda span: (span.start_char, -span.end_char)):
        if not span.label_.strip():
            raise ValueError(
                f"The span {span.text[:40]!r} in doc.spans['{SPEAKERS_KEY}'] has no label. Give "
                "each span its speaker's name, as in Span(doc, start, end, label='Anna')."
            )
        start, end = span.start_char, span.end_char
        turn = Turn(Participant(span.label_), start, start, end)
        label = labels_by_offset.get(start)
        if label and split_name(label.name) == split_name(span.label_):
            speaker = Participant(span.label_, label.offsets)
            turn = Turn(speaker, label.start, min(label.value[0], end), end)
        layer = next((layer for layer in layers if layer[-1].end <= turn.start), None)
        if layer is None:
            layers.append(layer := [])
        layer.append(turn)
    turns: list[Turn] = []
    for layer in layers:
        turns = overlay_turns(turns, layer)
    return turns


def _read_text_turns(text: str, labels: Sequence[Label], classify: LabelClassifier) -> list[Turn]:
    if "<v" in text and (voices := find_voice_turns(text)):
        return voices
    labeled = build_labeled_turns(text, labels, find_speaker_names(text, labels))
    if "\n" not in text or not (messages := find_message_turns(text, classify)):
        return labeled
    if labeled and labeled[0].start <= messages[0].start:
        # A letter that is pasted into a turn. One that would span a label is a false match.
        dialogue = Dialogue(labeled)
        messages = [
            turn
            for turn in messages
            if (index := dialogue.get_turn_index(turn.start)) < 0
            or labeled[index].body_start <= turn.start < turn.end <= labeled[index].end
        ]
        return overlay_turns(labeled, messages)
    # A transcript that is pasted into a message. One label alone is more often a vocative.
    line_ends = {label.offsets: label.value[1] for label in labels}
    lines = [turn._replace(end=line_ends[turn.speaker.label or (0, 0)]) for turn in labeled]
    return overlay_turns(messages, lines if len(lines) > 1 else [])


def _unify_names(turns: Sequence[Turn], classify: LabelClassifier) -> list[Turn]:
    """Give each participant one name: "Anna Berg" for "ANNA BERG", "Berg", "Anna" and "AB"."""
    # By a name's words, in any order: its first spelling, and the first and last turn with it.
    spellings: dict[frozenset[str], str] = {}
    keys: dict[str, frozenset[str]] = {}
    first_turns: dict[frozenset[str], int] = {}
    last_turns: dict[frozenset[str], int] = {}
    for index, turn in enumerate(turns):
        for name, _ in (turn.speaker, *turn.recipients):
            if name not in keys:
                keys[name] = frozenset(split_name(name))
            spellings.setdefault(keys[name], name)
            first_turns.setdefault(keys[name], index)
            last_turns[keys[name]] = index
    variants = [
        (variant, key)
        for key, name in spellings.items()
        if len(key) > 1 and ("@" in name or classify(name) is LabelKind.NAME)
        for variant in _list_variants(name)
        if variant != key and variant in spellings
    ]
    variant_counts = Counter(variant for variant, _ in variants)
    is_thread = any(turn.is_message for turn in turns)
    # An interview abbreviates a name after its first turn. Names that alternate are two people.
    full_keys = {
        variant: key
        for variant, key in variants
        if variant_counts[variant] == 1 and (is_thread or last_turns[key] < first_turns[variant])
    }

    if not full_keys and len(spellings) == len(keys):
        return list(turns)

    def rename_participant(participant: Participant) -> Participant:
        key = keys[participant.name]
        return Participant(spellings[full_keys.get(key, key)], participant.label)

    return [
        turn._replace(
            speaker=rename_participant(turn.speaker),
            recipients=tuple(map(rename_participant, turn.recipients)),
        )
        for turn in turns
    ]


def _list_variants(name: str) -> set[frozenset[str]]:
    if not (words := split_name(name.partition("@")[0])):
        return set()
    initials = "".join(word[0] for word in words)
    return {frozenset(variant) for variant in (words, words[:1], words[-1:], [initials])}
