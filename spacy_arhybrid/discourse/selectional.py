"""Selectional preferences: whether the words around a pronoun call for a person or a thing.

"They" and "them" do not show it, but "he" and "it" do. The table holds, for a word in a slot next
to a pronoun, the log-odds ratio of "he" or "she" to "it" in raw text.
"""

import gzip
from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from ..codes import HashIndex, WordSet
from ..packaged import DATA_DIRECTORY
from .mentions import Function
from .table import Discourse

TABLE_PATH = DATA_DIRECTORY / "selectional.tsv.gz"


class Slot:
    """As in "they *sing*", "they were *printed*", "*thanked* them" and "their *child*"."""

    SUBJECT, COPULA_SUBJECT, OBJECT, POSSESSOR = ALL = range(4)


_COPULAS = "am is are was were be been being 's ’s 're ’re"
_IS_COPULA = WordSet(_COPULAS)
_IS_SKIPPED = WordSet(
    f"""{_COPULAS} have has had 've ’ve 'd ’d 'll ’ll will would can could may might must shall
    should do does did not n't n’t also all both then later now still never always often just soon
    only already first last new own very too so quite really a an the"""
)
_MAX_SKIPPED_WORDS = 4


def find_contexts(lower: Ints, rows: Ints, slots: Ints) -> tuple[Ints, Ints]:
    """Return the row of the word that selects each pronoun at `rows`, and the final `Slot`.

    It reads no parse, so that the table can be counted on untagged text.
    """
    last_row = len(lower) - 1
    words, follows_copula = np.minimum(rows + 1, last_row), np.zeros(len(rows), dtype=bool)
    for _ in range(_MAX_SKIPPED_WORDS):
        follows_copula |= _IS_COPULA.has(lower[words])
        words = np.minimum(words + _IS_SKIPPED.has(lower[words]), last_row)
    slots = np.where(follows_copula & (slots == Slot.SUBJECT), Slot.COPULA_SUBJECT, slots)
    return np.where(slots == Slot.OBJECT, np.maximum(rows - 1, 0), words), slots


def estimate_animacy(discourse: Discourse, rows: Ints) -> Floats:
    """Return the log-odds ratio that each pronoun in `rows` is a person; 0 if unknown."""
    tokens, mentions = discourse.tokens, discourse.mentions
    head = mentions.head[rows]
    slots = np.where(mentions.function[rows] == Function.SUBJECT, Slot.SUBJECT, Slot.OBJECT)
    slots[mentions.is_possessive[rows]] = Slot.POSSESSOR
    words, slots = find_contexts(tokens.lower, head, slots)
    # After a copula, "printing" and "printed" select different subjects.
    keys = np.where(slots == Slot.COPULA_SUBJECT, tokens.lower[words], tokens.lemma[words])
    index, log_odds = _load_table()
    return log_odds[index(keys), slots] * (tokens.sentence[words] == tokens.sentence[head])


@cache
def _load_table() -> tuple[HashIndex, Floats]:
    """Return the words' index and their values by `Slot`. Row 0 is for unknown words."""
    lines = gzip.decompress(TABLE_PATH.read_bytes()).decode("utf-8").splitlines()
    values = np.loadtxt(lines, usecols=[1 + slot for slot in Slot.ALL], comments=None)
    index = HashIndex([line.partition("\t")[0] for line in lines])
    return index, np.vstack([np.zeros(len(Slot.ALL)), values])
