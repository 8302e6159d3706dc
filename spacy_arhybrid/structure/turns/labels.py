"""Finds the labels that open lines."""

import re
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ...annotation.mentions import Offsets


class LabelKind(Enum):
    """What a label's words mean, regardless of the text around them."""

    # "Anna said": part of a sentence, and so no label.
    CLAUSE = auto()
    # "Note" and "Subject", which are never speakers.
    FIELD = auto()
    # Any other dictionary word, and a short acronym.
    WORD = auto()
    UNKNOWN = auto()
    ROLE = auto()
    NAME = auto()


type LabelClassifier = Callable[[str], LabelKind]

CHAT_ROLES = frozenset({"user", "assistant", "system", "human", "ai"})

_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?(?:[ \u202f]?[AaPp]\.?[Mm]\b\.?|Z)?"
_STAMP = rf"[\[(]?(?:\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}}[,T ] ?)?{_TIME}(?: ?[-–>]+ ?{_TIME})?[\])]?"
_WORD = r"(?:[^\W\d_][\w.'’&/#-]{0,30}+|\#?\d{1,3}(?!:?\d))"
_NAME = rf"(?P<name>(?!\d){_WORD}(?:[ ]{_WORD}){{0,4}}?)"
_PREFIX = rf"[ \t>\ufeff]{{0,16}}+(?:[-*•] )?(?:(?P<time>{_STAMP})[ \t:|–—-]{{0,4}})?[*_@#]{{0,2}}"
_SUFFIX = (
    r"[*_#]{0,2}(?P<title>, [A-Z][^:\n]{0,50})?(?: ?[(\[][^()\[\]\n]{1,50}[)\]])?"
    rf"(?:[ \t|–—-]{{1,4}}(?P<late_time>{_STAMP}))?[*_]{{0,2}} ?:[*_]{{0,2}}(?=\s|$|[A-Z])"
)
_COLON_LABEL = re.compile(_PREFIX + _NAME + _SUFFIX)
# The formats of meeting and chat programs, in which a label is never a field's.
_TIMED_LABELS = [
    re.compile(rf"(?P<time>{_STAMP})\s{{1,4}}From\s{{1,2}}{_NAME}\s{{1,2}}to\s[^:]{{1,50}}:"),
    re.compile(rf"(?P<time>{_STAMP}) <[@+]?{_NAME}>"),
    re.compile(rf"\*{{0,2}}{_NAME}[ \t*,|–—-]{{1,6}}(?:\w+day at )?(?P<time>{_STAMP})\s*$"),
]
# In a transcript whose line breaks were removed.
_INLINE_LABEL = re.compile(r"(?<=[.?!] )(?P<name>[A-Z][\w'’-]{0,30}(?: [A-Z\d][\w'’-]{0,30})?): ")
_LINE = re.compile(r"\S[^\r\n]*")
PERSON_KINDS = LabelKind.UNKNOWN, LabelKind.ROLE, LabelKind.NAME
_MAX_PLAIN_WORDS = 3
_MAX_LABEL_LENGTH = 160


class Label(NamedTuple):
    name: str
    kind: LabelKind
    start: int
    offsets: Offsets
    # The rest of the line or, if the label stands alone, the next line.
    value: Offsets
    has_time: bool
    has_colon: bool


def find_labels(text: str, classify: LabelClassifier) -> list[Label]:
    """Return the labels that open the lines of `text`, or a sentence of a labeled line."""
    lines = [match.span() for match in _LINE.finditer(text)]
    matches = {
        index: match
        for index, (start, end) in enumerate(lines)
        if (colon := text.find(":", start, min(end, start + _MAX_LABEL_LENGTH))) >= 0
        and (match := _match_label(text, start, colon, end, classify))
    }
    name_counts = Counter(match["name"] for match in matches.values())
    labels = []
    for index, match in matches.items():
        name, end = match["name"], lines[index][1]
        has_neighbor = index - 1 in matches or index + 1 in matches or name_counts[name] > 1
        # A hard wrap can put any words before a colon.
        if not (has_neighbor or _is_plain(name) or classify(name) is LabelKind.NAME):
            continue
        line_matches = [match]
        if len(matches) == 1 and classify(name) in PERSON_KINDS:
            line_matches += [
                inline
                for inline in _INLINE_LABEL.finditer(text, match.end(), end)
                if classify(inline["name"]) in PERSON_KINDS
            ]
        ends = [*(inline.start() for inline in line_matches[1:]), end]
        for found, value_end in zip(line_matches, ends, strict=True):
            value, groups = (found.end(), value_end), found.groupdict()
            if not text[slice(*value)].strip() and index + 1 not in matches:
                value = lines[index + 1] if index + 1 < len(lines) else value
            labels.append(
                Label(
                    found["name"],
                    classify(found["name"]),
                    found.start(),
                    found.span("name"),
                    value,
                    has_time=bool(groups.get("time") or groups.get("late_time")),
                    has_colon=found.re not in _TIMED_LABELS,
                )
            )
    return labels


def _match_label(
    text: str, start: int, colon: int, end: int, classify: LabelClassifier
) -> re.Match[str] | None:
    """Match the line from `start` to `end`, whose first colon is at `colon`."""
    for pattern in _TIMED_LABELS if text[colon - 1].isdigit() else ():
        if (match := pattern.match(text, start, end)) and classify(match["name"]) in PERSON_KINDS:
            return match
    match = _COLON_LABEL.match(text, start, end)
    if not match or (kind := classify(match["name"])) is LabelKind.CLAUSE:
        return None
    is_title_valid = not match["title"] or (
        kind is LabelKind.NAME and classify(match["title"]) is not LabelKind.CLAUSE
    )
    return match if is_title_valid else None


def _is_plain(name: str) -> bool:
    words = name.split()
    return len(words) <= _MAX_PLAIN_WORDS and not any(map(str.islower, words))
