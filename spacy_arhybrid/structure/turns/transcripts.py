"""The turns of a transcript: labeled lines and WebVTT voices."""

import html
import re
from collections.abc import Sequence

from ...annotation.mentions import Offsets
from .dialogue import Participant, Turn
from .labels import CHAT_ROLES, Label

_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_VOICE = re.compile(r"<v(?:\.[^\s.<>]+)*[ \t]+(?P<name>[^\s<>][^<>\r\n]{0,80})>")
# A cue's optional identifier and its timings, at the end of the searched range.
_CUE_HEADER = re.compile(r"(?:(?<=\n\n)|(?<=\n\r\n))(?:.+\n)?[\d:.,]+ --> .*\s*\Z")
_MAX_CUE_HEADER_LENGTH = 200


def build_labeled_turns(text: str, labels: Sequence[Label], speakers: set[str]) -> list[Turn]:
    """Return a turn for each of `labels` whose case-folded name is in `speakers`."""
    indices = [i for i, label in enumerate(labels) if label.name.casefold() in speakers]
    starts = _find_cue_starts(text, [(labels[i].start, labels[i].offsets[1]) for i in indices])
    turns = []
    for index, start, end in zip(indices, starts, [*starts[1:], len(text)], strict=False):
        label = labels[index]
        # A model's answer has headings and fields of its own.
        if label.name.casefold() not in CHAT_ROLES:
            boundary = _HEADING if len(indices) > 1 else _BLANK_LINE
            if match := boundary.search(text, label.value[1], end):
                end = match.start()
            following = labels[index + 1].start if index + 1 < len(labels) else end
            if following < end and not text[label.value[1] : following].strip():
                end = following
        turns.append(Turn(Participant(label.name, label.offsets), start, label.value[0], end))
    return turns


def find_voice_turns(text: str) -> list[Turn]:
    """Return a turn for each WebVTT voice span. It ends with `</v>`, or else with its cue."""
    voices = list(_VOICE.finditer(text))
    starts = _find_cue_starts(text, [voice.span() for voice in voices])
    turns = []
    for voice, start, end in zip(voices, starts, [*starts[1:], len(text)], strict=False):
        if match := _BLANK_LINE.search(text, voice.end(), end):
            end = match.start()
        if (closing := text.find("</v>", voice.end(), end)) >= 0:
            end = closing
        name, name_start = voice["name"].rstrip(), voice.start("name")
        speaker = Participant(html.unescape(name), (name_start, name_start + len(name)))
        turns.append(Turn(speaker, start, voice.end(), end))
    return turns


def _find_cue_starts(text: str, labels: Sequence[Offsets]) -> list[int]:
    """Return for each label the start of the subtitle cue that it opens, or else its own."""
    starts, previous_end = [], 0
    for start, end in labels:
        # A cue's identifier may look like a label, and is then not part of the cue.
        low = max(start - _MAX_CUE_HEADER_LENGTH, previous_end)
        match = text.find(" --> ", low, start) >= 0 and _CUE_HEADER.search(text, low, start)
        starts.append(match.start() if match else start)
        previous_end = end
    return starts
