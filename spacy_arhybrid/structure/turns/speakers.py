"""Tells the labels of speakers from those of fields, by the text that follows them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...pronouns import PARTICIPANT_FORMS, PARTICIPANTS
from .labels import CHAT_ROLES, PERSON_KINDS, Label, LabelKind


def _compile_forms(forms: Iterable[str]) -> re.Pattern[str]:
    """Match a pronoun as a word of a sentence, and not in "I-83", "my_list" or "the US"."""
    spellings = "|".join(f"{form}|{form.capitalize()}" for form in sorted(forms))
    return re.compile(rf"""(?<![^\s"“*])(?:{spellings})(?=\s|['’][a-z]|[.,?!]+(?!\w)|$)""")


_FIRST_PERSON, _PARTICIPANT = map(_compile_forms, (PARTICIPANTS["i"], PARTICIPANT_FORMS))
_SENTENCE_END = re.compile(r"""[.?!…]["”')]?$""")
_LOWERCASE_WORD = re.compile(r"\b[a-z]")
_MAX_INITIALS = 3
# In a conversation, at least this share of the turns has "I", a question or a time.
_MIN_CONVERSATIONAL_SHARE = 0.25


class _Usage(NamedTuple):
    """What follows all occurrences of one label."""

    label: Label
    occurrence_count: int
    conversational_count: int
    has_first_person: bool
    has_participant: bool
    has_question: bool
    has_sentences: bool
    # Only names and numbers, as in "Patient: Lena Okafor".
    is_record: bool

    @property
    def is_repeated(self) -> bool:
        return self.occurrence_count > 1


def find_speaker_names(text: str, labels: Iterable[Label]) -> set[str]:
    """Return the case-folded names of those `labels` that are speakers."""
    groups: dict[str, list[Label]] = {}
    for label in labels:
        if label.kind is not LabelKind.FIELD:
            groups.setdefault(label.name.casefold(), []).append(label)
    usages = {name: _describe_usage(text, group) for name, group in groups.items()}
    prose = {name: usage for name, usage in usages.items() if not usage.is_record}
    persons = {name: usage for name, usage in prose.items() if usage.label.kind in PERSON_KINDS}
    words = {name: usage for name, usage in prose.items() if name not in persons}
    # A dictionary word can be a nickname, if it behaves like a speaker beside a person.
    is_interview = any(usage.has_question for usage in persons.values())
    persons |= {
        name: usage
        for name, usage in words.items()
        if usage.is_repeated
        and (persons or _is_initials(usage.label.name))
        and (usage.conversational_count or (is_interview and usage.has_sentences))
    }
    speakers = set(persons) if _is_conversation(list(persons.values())) else set()
    # "System" is a speaker beside a user, and a field anywhere else.
    if len(roles := CHAT_ROLES & usages.keys()) > 1 and roles & prose.keys():
        speakers |= roles
    if len(speakers) > 1:
        speakers |= {
            name for name, usage in words.items() if usage.has_first_person or usage.is_repeated
        }
    return speakers


def _describe_usage(text: str, labels: Sequence[Label]) -> _Usage:
    values = [text[slice(*label.value)].strip() for label in labels]
    first_person = [bool(_FIRST_PERSON.search(value)) for value in values]
    questions = ["?" in value for value in values]
    times = [label.has_time for label in labels]
    sentence_count = sum(bool(_SENTENCE_END.search(value)) for value in values)
    has_participant = any(map(_PARTICIPANT.search, values))
    is_prose = has_participant or sentence_count or any(map(_LOWERCASE_WORD.search, values))
    return _Usage(
        labels[0],
        len(labels),
        conversational_count=sum(map(any, zip(first_person, questions, times, strict=True))),
        has_first_person=any(first_person),
        has_participant=has_participant,
        has_question=any(questions),
        has_sentences=2 * sentence_count > len(values),
        is_record=not is_prose and (labels[0].kind is not LabelKind.NAME or not any(values)),
    )


def _is_initials(name: str) -> bool:
    return name.isupper() and len(name) <= _MAX_INITIALS


def _is_conversation(persons: Sequence[_Usage]) -> bool:
    """Return whether the labels open turns, as opposed to a list of people or of terms."""
    names = [usage for usage in persons if usage.label.kind is LabelKind.NAME]
    if any(usage.is_repeated or usage.has_first_person for usage in names):
        return True
    turn_count = sum(usage.occurrence_count for usage in persons)
    if sum(u.conversational_count for u in persons) >= _MIN_CONVERSATIONAL_SHARE * turn_count:
        return len(persons) > 1 or any(usage.has_first_person for usage in persons)
    # A list of people has full names before phrases, and each of them once.
    first_names = [usage for usage in names if " " not in usage.label.name and usage.has_sentences]
    return (
        sum(usage.is_repeated and usage.has_sentences for usage in persons) > 1
        or len(first_names) > 1
        or (len(names) > 1 and any(usage.has_participant for usage in names))
    )
