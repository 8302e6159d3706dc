"""The interface of a member: a function from the discourse table to an annotation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ..annotation import Annotation, MentionKind
from ..arrays import Ints
from ..discourse import Discourse
from .supervision import LabeledDiscourse


@dataclass(frozen=True)
class MemberState:
    """A member's learned parameters."""

    # JSON-serializable values.
    parameters: dict[str, Any] = field(default_factory=dict)
    weights: dict[str, np.ndarray] = field(default_factory=dict)
    # For each input layer, the name and size of each input, in the order of the weights.
    inputs: dict[str, dict[str, int]] = field(default_factory=dict)
    # Files in a format of their own, such as a runtime's model, by name.
    files: dict[str, bytes] = field(default_factory=dict)


class CandidateFilter(IntEnum):
    """The filter that removed a candidate before the method ranked the rest, if any did."""

    ADMITTED = 0
    OUTSIDE_WINDOW = 1
    DISAGREES = 2
    BOUND = 3


class Resolver(ABC):
    """A member. Only `resolve` is required. It has no side effects, so threads can share one."""

    # The kinds of anaphor that it resolves. A selector ignores its other links.
    anaphor_kinds: ClassVar[Sequence[MentionKind]] = (MentionKind.THIRD_PERSON,)
    # Whether `resolve` gives confidences. If not, its component calibrates its links.
    has_confidence: ClassVar[bool] = False
    # Whether the extents of its own mentions replace the parser's, where their heads are equal.
    has_trained_boundaries: ClassVar[bool] = False
    # Whether it only reads another system's result, of which the packaged tables know nothing.
    is_external: ClassVar[bool] = False
    # Whether a selector runs it last, through `refine`, to save time.
    is_second_pass: ClassVar[bool] = False
    # Whether `fit` continues from the current state. If not, a trained member is fitted again only
    # with --from-scratch.
    is_incremental: ClassVar[bool] = True
    # Whether `fit` needs the packaged weights, which --from-scratch then keeps.
    is_pretrained: ClassVar[bool] = False
    # Whether it is fitted once and calibrated on held-out documents, not refitted in each fold.
    is_costly_to_fit: ClassVar[bool] = False
    # The package's extras that `resolve` and `fit` need.
    runtime_extra: ClassVar[str | None] = None
    training_extra: ClassVar[str | None] = None

    # The name under which it is registered.
    method: str = ""
    # The hashes of the lexicon files that it was trained with, if it was trained.
    lexicon_hashes: dict[str, str] | None = None
    # During training, a directory for results that are slow to compute.
    cache_directory: Path | None = None

    @abstractmethod
    def resolve(self, discourse: Discourse) -> Annotation:
        """Link the anaphors of every Doc in the table, among the table's mentions or its own."""

    def refine(self, discourse: Discourse, draft: Annotation) -> Annotation:
        """Resolve, given what the other members decided about the mentions of `discourse`."""
        return self.resolve(discourse)

    def fit(self, examples: Sequence[LabeledDiscourse], seed: int = 0) -> None:  # noqa: B027
        """Train on the gold labels of `examples`."""

    def prepare(self) -> None:  # noqa: B027
        """Raise now if something that `resolve` needs is not installed."""

    def filter_candidates(self, discourse: Discourse) -> Ints:
        """Return the `CandidateFilter` of each row of `discourse.pairs`, for error analysis."""
        return np.zeros(len(discourse.pairs), dtype=np.int8)

    def get_state(self) -> MemberState:
        return MemberState()

    def load_state(self, state: MemberState) -> None:  # noqa: B027
        """Replace the member's learned parameters with a result of `get_state`."""

    @property
    def resolves_pronouns(self) -> bool:
        return MentionKind.THIRD_PERSON in self.anaphor_kinds

    @property
    def resolves_nominals(self) -> bool:
        """Whether it resolves any of names, nouns, and "I", "we" and "you"."""
        return len(self.anaphor_kinds) > self.resolves_pronouns

    @property
    def is_trainable(self) -> bool:
        return type(self).fit is not Resolver.fit

    @property
    def variant(self) -> str:
        """Its name in the packaged tables. Settings that change its precision are part of it."""
        return self.method

    @property
    def settings(self) -> dict[str, Any]:
        """The keyword arguments that build this member again, as JSON values."""
        return {}
