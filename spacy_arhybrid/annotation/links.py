"""Links between mentions, as columns and as rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Bools, Columns, Floats, Ints, Strings, build_mask, scatter
from .mentions import Offsets

# The antecedent of a link that says that its anaphor refers to nothing.
NO_REFERENT = -1


def check_threshold(name: str, value: object) -> None:
    """Raise a ValueError unless `value`, given for the parameter `name`, is a probability."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"`{name}` is a probability from 0 to 1, and got {value!r}.")


class LinkRow(NamedTuple):
    """One row of `Links` that has an antecedent, in character offsets."""

    anaphor: Offsets
    antecedent: Offsets
    confidence: float | None = None
    explanation: str = ""
    resolver: str = ""


@dataclass(frozen=True, eq=False)
class Links(Columns):
    """One row for each link. Several rows with one anaphor are the parts of a split antecedent."""

    # Indices of mentions; an antecedent may be NO_REFERENT.
    anaphor: Ints
    antecedent: Ints
    # The probability that the anaphor's referent is right, or NaN.
    confidence: Floats
    explanation: Strings
    # The name of the component or member, once the links are stored on a Doc.
    resolver: Strings

    @classmethod
    def build(
        cls,
        anaphors: Ints | Sequence[int] = (),
        antecedents: Ints | Sequence[int] = (),
        explanations: Strings | Sequence[str] | str = "",
        confidences: Floats | Sequence[float | None] | None = None,
        non_referential: Ints | Sequence[int] = (),
        resolver: Sequence[str] | str = "",
    ) -> Self:
        """Return the given links, and a link to NO_REFERENT for each of `non_referential`."""
        link_count = len(anaphors)
        row_count = link_count + len(non_referential)
        indices, texts = np.empty((2, row_count), np.intp), np.empty((2, row_count), object)
        confidence = np.empty(row_count)
        indices.fill(NO_REFERENT)
        texts.fill("")
        confidence.fill(np.nan)
        indices[0, :link_count], indices[0, link_count:] = anaphors, non_referential
        indices[1, :link_count] = antecedents
        texts[0, :link_count], texts[1, :link_count] = explanations, resolver
        if confidences is not None:
            confidence[:link_count] = confidences
        return cls(indices[0], indices[1], confidence, texts[0], texts[1])

    def __len__(self) -> int:
        return len(self.anaphor)

    @cached_property
    def is_coreferent(self) -> Bools:
        """Whether the link joins two mentions of one entity: its anaphor's only antecedent."""
        return (self.antecedent >= 0) & (np.bincount(self.anaphor)[self.anaphor] == 1)

    def reindex(self, new_indices: Ints) -> Self:
        """Return the links with mention `i` as `new_indices[i]`, where -1 removes a mention.

        Of anaphors that become one mention, the first keeps its links. A split antecedent that
        loses a part is removed whole, as the rest is not what its anaphor refers to.
        """
        anaphor, is_referential = new_indices[self.anaphor], self.antecedent >= 0
        antecedent = np.where(is_referential, new_indices[self.antecedent], NO_REFERENT)
        is_kept = (anaphor >= 0) & (anaphor != antecedent) & ((antecedent >= 0) == is_referential)
        rows = is_kept.nonzero()[0][::-1]
        first = scatter(anaphor.max(initial=0) + 1, anaphor[rows], self.anaphor[rows])
        is_kept &= first[anaphor] == self.anaphor
        is_lost = is_referential & ~is_kept
        if is_lost.any():
            is_kept &= ~build_mask(self.anaphor.max() + 1, self.anaphor[is_lost])[self.anaphor]
        return replace(self, anaphor=anaphor, antecedent=antecedent).take(is_kept)
