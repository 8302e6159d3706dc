"""Pairs each pronoun with the mentions that it might stand for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Ints, build_mask, expand_ranges
from .agreement import Agreement
from .binding import apply_binding_constraints
from .mentions import ParsedMentions, Person
from .tokens import Tokens

# A fixed number of candidates for each pronoun keeps the work linear in any text.
EARLIER_CANDIDATES = 24
LATER_CANDIDATES = 4


@dataclass(frozen=True)
class Pairs:
    """One row for each pronoun and candidate, by pronoun and then in the candidates' order.

    The candidates are the nearest earlier mentions, pronouns included, that `Agreement.possible`
    allows, and the next few noun phrases of the pronoun's own sentence.
    """

    # Pronoun `n` of `Discourse.pronouns` has the rows from `starts[n]` to `starts[n + 1]`.
    starts: Ints
    owner: Ints
    # Mention rows.
    pronoun: Ints
    candidate: Ints
    # How many sentences back the candidate is.
    sentences: Ints
    is_cataphoric: Bools
    # Whether the strict agreement of the rule-based methods holds. A pleonastic "it" never agrees.
    agrees: Bools
    # An argument of the pronoun's own predicate, or its understood subject.
    is_local: Bools
    # Ruled out by binding. For a reflexive argument, that is every candidate that is not local.
    is_disjoint: Bools

    def __len__(self) -> int:
        return len(self.owner)

    @cached_property
    def is_admitted(self) -> Bools:
        """Whether the candidate is earlier, agrees and is allowed by binding."""
        return self.agrees & ~self.is_disjoint & ~self.is_cataphoric


def build_pronoun_pairs(
    tokens: Tokens,
    mentions: ParsedMentions,
    agreement: Agreement,
    subject: Ints,
    pleonastic: Bools,
    pronouns: Ints,
) -> Pairs:
    # The mentions that each person can stand for, one list after another, as sortable keys.
    persons = np.arange(Person.THEY + 1)[:, None]
    keys = ((agreement.possible >> persons) & 1).ravel().nonzero()[0]
    base = mentions.person[pronouns] * len(mentions)
    doc_start = mentions.doc.searchsorted(mentions.doc[pronouns])
    sentence_end = mentions.sentence.searchsorted(mentions.sentence[pronouns], side="right")
    pronoun_index = keys.searchsorted(base + pronouns)
    low = np.maximum(keys.searchsorted(base + doc_start), pronoun_index - EARLIER_CANDIDATES)
    high = np.minimum(keys.searchsorted(base + sentence_end), pronoun_index + 1 + LATER_CANDIDATES)
    key_indices, owner = expand_ranges(low, np.maximum(high, pronoun_index) - low)
    candidate, pronoun = keys[key_indices] - base[owner], pronouns[owner]
    kept = (candidate < pronoun) | mentions.is_nominal[candidate]
    owner, pronoun, candidate = owner[kept], pronoun[kept], candidate[kept]

    sentences = mentions.sentence[pronoun] - mentions.sentence[candidate]
    same_sentence_rows = (sentences == 0).nonzero()[0]
    is_local, is_disjoint = apply_binding_constraints(
        tokens, mentions, subject, pronoun[same_sentence_rows], candidate[same_sentence_rows]
    )
    needs_binder = mentions.is_reflexive & (subject >= 0)
    agrees = (agreement.pronouns[candidate] >> mentions.person[pronoun]) & 1
    return Pairs(
        starts=owner.searchsorted(np.arange(len(pronouns) + 1)),
        owner=owner,
        pronoun=pronoun,
        candidate=candidate,
        sentences=sentences,
        is_cataphoric=candidate > pronoun,
        agrees=(agrees > 0) & ~pleonastic[candidate],
        is_local=build_mask(len(owner), same_sentence_rows[is_local]),
        is_disjoint=build_mask(len(owner), same_sentence_rows[is_disjoint])
        | needs_binder[pronoun] & (sentences > 0),
    )
