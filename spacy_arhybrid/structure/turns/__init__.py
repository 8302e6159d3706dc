"""Speakers' turns and records' fields, in character offsets."""

from .dialogue import Dialogue, Field, Participant, Turn
from .labels import LabelKind
from .reading import SPEAKERS_KEY, find_dialogue

__all__ = [
    "SPEAKERS_KEY",
    "Dialogue",
    "Field",
    "LabelKind",
    "Participant",
    "Turn",
    "find_dialogue",
]
