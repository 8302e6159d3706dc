"""The types and cached columns that turns and quotations share."""

from typing import NamedTuple

from ...arrays import Bools
from ..roster import Roster, mark_vocatives, read_roster
from ..table import Discourse


class Candidate(NamedTuple):
    """A mention that a pronoun may link to. A table gives each feature a weight in log-odds."""

    anaphor: int
    antecedent: int
    features: list[str]
    explanation: str


def get_roster(discourse: Discourse) -> Roster:
    return read_roster(discourse.tokens, discourse.mentions, discourse.names)


def get_vocatives(discourse: Discourse) -> Bools:
    return mark_vocatives(discourse.tokens, discourse.mentions, discourse.names)
