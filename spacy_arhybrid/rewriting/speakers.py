"""The speakers that only `doc.spans["speakers"]` names, so that no mention can be copied."""

from ..annotation import Offsets
from ..discourse.dialogue import read_dialogue
from ..pronouns import PARTICIPANTS
from ..structure.turns import SPEAKERS_KEY
from .source import Source


def find_stated_speakers(source: Source) -> dict[Offsets, str]:
    """Return the speaker's name for each form of "I" in a turn without a label in the text."""
    doc = source.prose.doc
    if not doc.spans.get(SPEAKERS_KEY):
        return {}
    dialogue, names = read_dialogue(doc), {}
    for token in doc:
        if token.lower_ in PARTICIPANTS["i"] and (index := dialogue.get_turn_index(token.idx)) >= 0:
            name, label = dialogue.turns[index].speaker
            if label is None:
                names[source.get_offsets(token)] = " ".join(name.split())
    return names
