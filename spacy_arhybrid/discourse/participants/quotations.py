"""The speaker and the possible addressees of each "I" and "you" in a quotation."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from spacy.strings import get_string_id

from ...arrays import Bools, mark_run_starts, scatter
from ..agreement import HE, SHE
from ..identity.entities import cluster_by_surface_form
from ..identity.speech import mark_speech_subjects
from ..labels import Tag
from ..mentions import Function, Kind, Person
from ..table import Discourse
from .candidates import Candidate, get_vocatives

# In tokens: between a quotation and its attribution, and between two utterances of one dialogue.
_MAX_DISTANCE_AFTER, _MAX_DISTANCE_BEFORE, _MAX_GAP = 4, 30, 60
_ADJACENT_GAP = 12
_FULL_STOP, _COMMA = map(get_string_id, ".,")
_INTRODUCERS = frozenset(map(get_string_id, ":,—"))
_OBJECTS = Function.OBJECT, Function.INDIRECT, Function.OBLIQUE
_KIND_NAMES = {Kind.NAME: "name", Kind.PRONOUN: "pronoun", Kind.PARTICIPANT: "narrator"}


@dataclass
class _Utterance:
    """One speaker's consecutive quotations in a paragraph. `first` and `end` are token rows."""

    first: int
    end: int
    paragraph: int
    # A mention row or -1, and the name of the evidence for it.
    speaker: int
    source: str
    previous: _Utterance | None = None
    following: _Utterance | None = None
    # Mention rows.
    vocatives: tuple[int, ...] = ()


class _Quotations:
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        tokens, mentions = discourse.tokens, discourse.mentions
        is_narrated = tokens.quotation[mentions.head] < 0
        is_person = discourse.agreement.possible & (HE | SHE) > 0
        is_person &= (discourse.agreement.pronouns & (HE | SHE) > 0) | (mentions.kind == Kind.NAME)
        is_person = is_narrated & (is_person | (mentions.person == Person.I))
        is_speaking = discourse.derive(mark_speech_subjects) & is_narrated
        is_speaking &= mentions.person != Person.IT
        is_subject = is_person & (mentions.function == Function.SUBJECT) & ~mentions.is_embedded
        is_object = np.isin(mentions.function, _OBJECTS) & is_person & ~mentions.is_reflexive
        self._speaking, self._subjects, self._objects = (
            _MentionIndex(discourse, mask) for mask in (is_speaking, is_subject, is_object)
        )
        self._vocatives = _MentionIndex(discourse, discourse.derive(get_vocatives) & ~is_narrated)
        self._clusters = discourse.derive(cluster_by_surface_form)
        objects = is_object.nonzero()[0][::-1]
        self._verb_objects = scatter(len(tokens) + 1, mentions.governor[objects], objects)
        self._paragraph_starts: list[int] = [
            *mark_run_starts(tokens.paragraph).nonzero()[0].tolist(),
            len(tokens),
        ]
        # By the row of each quotation's opening mark: its utterance, and its own `source`.
        self._utterances: dict[int, tuple[_Utterance, str]] = {}
        self._read_utterances()

    def list_candidates(self, row: int, *, is_you: bool) -> Iterator[Candidate]:
        discourse = self._discourse
        opening = discourse.tokens.quotation[discourse.mentions.head[row]]
        utterance, source = self._utterances[opening]
        if is_you:
            yield from self._list_addressees(row, utterance)
        elif utterance.speaker >= 0:
            features = [f"speaker {source}", self._describe_kind(utterance.speaker)]
            yield Candidate(row, utterance.speaker, features, "the speaker of the quotation")

    def _list_addressees(self, row: int, utterance: _Utterance) -> Iterator[Candidate]:
        mentions, speaker = self._discourse.mentions, utterance.speaker
        # Each option is a mention row and a feature.
        options = []
        if utterance.vocatives:
            vocative = min(utterance.vocatives, key=lambda vocative: abs(vocative - row))
            is_close = mentions.sentence[vocative] == mentions.sentence[row]
            options.append((vocative, f"vocative in the {'sentence' if is_close else 'utterance'}"))
        if utterance.source.startswith("stated") and mentions.governor[speaker] >= 0:
            options.append((int(self._verb_objects[mentions.governor[speaker]]), "told"))
        for side, other in (("previous", utterance.previous), ("next", utterance.following)):
            if other:
                gap = max(utterance.first - other.end, other.first - utterance.end)
                distance = "adjacent" if gap <= _ADJACENT_GAP else "distant"
                source = "stated" if other.source.startswith("stated") else "inferred"
                options.append((other.speaker, f"{side} speaker, {distance}, {source}"))
        low = max(
            utterance.first - _MAX_DISTANCE_BEFORE, self._paragraph_starts[utterance.paragraph]
        )
        options.append((self._objects.find_last(low, utterance.first), "narrated object"))

        groups: dict[int, tuple[int, list[str]]] = {}
        for antecedent, feature in options:
            if antecedent >= 0 and (relation := self._compare(antecedent, speaker)) != "same as":
                features = [f"{relation} the speaker", self._describe_kind(antecedent)]
                groups.setdefault(self._identify(antecedent), (antecedent, features))[1].append(
                    feature
                )
        for antecedent, features in groups.values():
            yield Candidate(
                row, antecedent, ["addressee", *features], "the addressee of the quotation"
            )

    def _identify(self, row: int) -> int:
        """Return a value that is equal for mentions that are likely one person in a dialogue."""
        return -int(self._discourse.mentions.person[row]) or int(self._clusters[row]) + 1

    def _compare(self, row: int, speaker: int) -> str:
        if speaker < 0:
            return "without"
        mentions, pronouns = self._discourse.mentions, self._discourse.agreement.pronouns
        kinds = mentions.kind[row], mentions.kind[speaker]
        if self._identify(row) == self._identify(speaker) and (
            row == speaker or kinds[0] != Kind.PRONOUN
        ):
            return "same as"
        if Kind.PRONOUN in kinds and pronouns[row] & pronouns[speaker]:
            return "same form as" if kinds[0] == kinds[1] else "agrees with"
        return "differs from"

    def _describe_kind(self, row: int) -> str:
        return _KIND_NAMES.get(int(self._discourse.mentions.kind[row]), "noun")

    def _read_utterances(self) -> None:
        tokens = self._discourse.tokens
        edges = np.append(mark_run_starts(tokens.quotation).nonzero()[0], len(tokens))
        is_quoted = tokens.quotation[edges[:-1]] >= 0
        firsts, ends = edges[:-1][is_quoted], edges[1:][is_quoted]
        columns = (
            firsts,
            ends,
            tokens.quotation[firsts],
            tokens.paragraph[firsts],
            tokens.doc[firsts],
        )
        limits = [*firsts[1:].tolist(), len(tokens)]
        latest, latest_doc = None, -1
        for first, end, opening, paragraph, doc, limit in zip(
            *(column.tolist() for column in columns), limits, strict=True
        ):
            if latest and (doc != latest_doc or first - latest.end > _MAX_GAP):
                latest = None
            speaker, source = self._find_speaker(first, end, limit, paragraph, latest)
            is_same = (
                latest
                and speaker == latest.speaker
                and (speaker >= 0 or source.startswith("resumed"))
            )
            if latest and is_same:
                latest.end = end
            else:
                utterance = _Utterance(first, end, paragraph, speaker, source, latest)
                if latest:
                    latest.following = utterance
                latest, latest_doc = utterance, doc
            latest.vocatives += tuple(self._vocatives.find(first, end))
            self._utterances[opening] = latest, source

    def _find_speaker(
        self, first: int, end: int, limit: int, paragraph: int, latest: _Utterance | None
    ) -> tuple[int, str]:
        """Return the speaker of the rows from `first` to `end`. `limit` starts the next quote."""
        tokens = self._discourse.tokens
        paragraph_start, paragraph_end = self._paragraph_starts[paragraph : paragraph + 2]
        low = max(paragraph_start, first - _MAX_DISTANCE_BEFORE, latest.end if latest else 0)
        high = min(limit, paragraph_end)
        speaking_before, subject_before = (
            index.find_last(low, first) for index in (self._speaking, self._subjects)
        )
        speaking_after, subject_after = (
            index.find_adjacent(end, high) for index in (self._speaking, self._subjects)
        )
        mark_before, last_mark = (int(tokens.lower[row]) for row in (first - 1, end - 1))
        is_introduced = first > 0 and mark_before in _INTRODUCERS
        is_beside = latest is not None and latest.paragraph == paragraph
        # Each option is whether it applies, a mention row, and the name of its evidence.
        options = [
            (is_introduced or tokens.tag[first - 1] != Tag.STOP, speaking_before, "stated before"),
            (last_mark != _FULL_STOP, speaking_after, "stated after"),
            (last_mark == _COMMA, subject_after, "stated after, by any verb"),
            (is_introduced, subject_before, "stated before, by any verb"),
            (not is_beside, speaking_before, "stated earlier"),
            (speaking_before < 0, subject_before, "narrated before"),
            (not is_beside, subject_after, "narrated after"),
        ]
        if (
            is_introduced
            and first == paragraph_start
            and tokens.doc[first - 1] == tokens.doc[first]
        ):
            low = max(self._paragraph_starts[paragraph - 1], first - _MAX_DISTANCE_BEFORE)
            options.insert(2, (True, self._speaking.find_last(low, first), "stated before"))
        for applies, row, source in options:
            if applies and row >= 0:
                return row, source
        if not latest:
            return -1, ""
        # A quotation that runs over several paragraphs is closed only in the last.
        if latest.end == first:
            return latest.speaker, "resumed in the next paragraph"
        if is_beside and first - latest.end > 1:
            is_split = speaking_before == latest.speaker
            return latest.speaker, "resumed after the attribution" if is_split else "resumed"
        if (earlier := latest.previous) and earlier.speaker >= 0:
            is_regular = paragraph - 1 == latest.paragraph == earlier.paragraph + 1
            return earlier.speaker, "alternating by paragraph" if is_regular else "alternating"
        return (latest.vocatives[-1], "called") if latest.vocatives else (-1, "")


class _MentionIndex:
    """Some mentions, to be looked up by the token rows of their heads."""

    def __init__(self, discourse: Discourse, mask: Bools) -> None:
        self._rows: list[int] = mask.nonzero()[0].tolist()
        self._positions: list[int] = discourse.mentions.position[mask].tolist()
        self._firsts: list[int] = discourse.mentions.first[mask].tolist()

    def find(self, low: int, high: int) -> list[int]:
        return self._rows[bisect_left(self._positions, low) : bisect_left(self._positions, high)]

    def find_last(self, low: int, high: int) -> int:
        index = bisect_left(self._positions, high) - 1
        return self._rows[index] if index >= 0 and self._positions[index] >= low else -1

    def find_adjacent(self, low: int, high: int) -> int:
        """Return the first mention before `high` if it starts just after `low`, or else -1."""
        index = bisect_left(self._positions, low)
        is_inside = index < len(self._rows) and self._positions[index] < high
        is_adjacent = is_inside and self._firsts[index] - low <= _MAX_DISTANCE_AFTER
        return self._rows[index] if is_adjacent else -1


def list_quotation_candidates(discourse: Discourse, anaphors: Bools) -> list[Candidate]:
    """Return the candidates of each "I" and "you" that `anaphors` selects. All must be quoted."""
    if not anaphors.any():
        return []
    quotations, person = _Quotations(discourse), discourse.mentions.person
    return [
        candidate
        for row in anaphors.nonzero()[0].tolist()
        for candidate in quotations.list_candidates(row, is_you=person[row] == Person.YOU)
    ]
