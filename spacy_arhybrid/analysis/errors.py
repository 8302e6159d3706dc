"""One error, and the collection that filters, groups, compares and exports errors."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple, Protocol, overload

lazy from matplotlib.figure import Figure

from ..discourse.grammar.mention_types import PRONOUN_CLASSES
from ..selection.predictions import DISTANCES, FUNCTIONS
from .filtering import check_filter_values, parse_filter_values, warn_of_misspelling
lazy from .notebook import TEMPLATES
lazy from .plots import plot_counts

KINDS = {"pronoun": ("wrong", "unresolved", "spurious"), "chain": ("recall", "precision")}
LEVELS_BY_KIND = {kind: level for level, kinds in KINDS.items() for kind in kinds}
KIND_DEFINITIONS = {
    "wrong": "A pronoun is linked to a mention outside its gold chain.",
    "unresolved": "A pronoun with an earlier gold mention has no link.",
    "spurious": "A pronoun with no earlier gold mention is wrongly linked.",
    "recall": "A link that would join two parts of a gold chain is missing.",
    "precision": "A link joins mentions that are not in one gold chain.",
}

CAUSES = {
    "not_a_noun_phrase": "the antecedent is not a noun phrase",
    "mention_missed": "the antecedent, or the pronoun, was not found as a mention",
    "judged_pleonastic": "a referring pronoun was taken to refer to nothing",
    "judged_referring": "a pronoun without an antecedent was taken to have one",
    "outside_window": "the antecedent was outside the window",
    "agreement": "agreement removed the antecedent",
    "binding": "binding removed the antecedent",
    "inherited": "an earlier wrong link was inherited",
    "outranked": "the antecedent was a candidate, and was outranked",
    "below_threshold": "the right link fell below the threshold",
    "selector_chose_wrong": "a member was right and the selector chose another",
    "no_member_right": "no member was right",
    "split_antecedent": "a split antecedent was missed, wrong or incomplete",
    "neural_mention_missed": "neither the neural member nor the parser found the mention",
    "wrong_speaker": "a form of I or you was not assigned to its speaker or addressee",
    "description_unlinked": "a description was left without a link to its entity",
}

# The categories of each level's errors. An error lacks those that do not apply to it.
CATEGORIES = {
    "pronoun": ("genre", "pronoun_class", "function", "distance"),
    "chain": (
        "genre",
        "pair",
        "entity_type",
        "overlap",
        "acronym",
        "head_match",
        "anaphor_form",
        "anaphor_head",
    ),
}
_FIELDS = ("system", "document", "level", "kind", "cause")
_MENTION_TYPES = ("name", "noun", "pronoun", "demonstrative", "verb")
# The fields and categories whose values do not depend on the corpus.
_FIXED_VALUES: dict[str, Collection[str]] = {
    "level": KINDS,
    "kind": LEVELS_BY_KIND,
    "cause": CAUSES,
    "pronoun_class": PRONOUN_CLASSES,
    "function": FUNCTIONS,
    "distance": DISTANCES,
    "pair": ["-".join(types) for types in product(_MENTION_TYPES, repeat=2)],
    "overlap": ("full match", "token overlap", "none"),
    "acronym": ("yes", "no"),
    "head_match": ("yes", "no"),
    "anaphor_form": ("definite", "indefinite", "bare plural"),
}
_NOTEBOOK_ROW_COUNT = 30
_PHRASES = ("anaphor", "antecedent", "expected")


class Phrase(Protocol):
    """A span of text: a `Span` in the errors of a Doc, and an `Excerpt` in those of a file."""

    @property
    def start_char(self) -> int: ...
    @property
    def end_char(self) -> int: ...
    @property
    def text(self) -> str: ...


class Excerpt(NamedTuple):
    """A span of text that needs no Doc."""

    start_char: int
    end_char: int
    text: str

    def __str__(self) -> str:
        return self.text


class Proposal(NamedTuple):
    """One member's decision for a pronoun."""

    member: str
    antecedent: Phrase | None
    right: bool
    confidence: float | None
    explanation: str
    cause: str | None


@dataclass(eq=False, repr=False, slots=True)
class Error:
    """An incorrectly resolved pronoun, or a missing or spurious edge of a spanning tree.

    At pronoun level, `antecedent` is the system's choice and `expected` the closest earlier gold
    mention. At chain level, `anaphor` and `antecedent` are the ends of the edge.
    """

    system: str
    document: str
    kind: str
    anaphor: Phrase
    antecedent: Phrase | None
    expected: Phrase | None
    categories: Mapping[str, str] = field(default_factory=dict)
    # A key of `CAUSES`, where it is known, for an error of one of this package's resolvers.
    cause: str | None = None
    confidence: float | None = None
    explanation: str = ""
    proposals: tuple[Proposal, ...] = ()
    # The number of later pronouns with correct links that inherit this error's referent.
    misled: int = 0
    # The parts of the system's split antecedent and of the gold's, where they have one.
    antecedent_parts: tuple[Phrase, ...] = ()
    expected_parts: tuple[Phrase, ...] = ()

    @property
    def level(self) -> str:
        return LEVELS_BY_KIND[self.kind]

    @property
    def key(self) -> Hashable:
        """The value by which two systems' errors are compared.

        A pronoun that one system links wrongly and another leaves unresolved is the same error.
        """
        kind = self.kind if self.level == "chain" else None
        return self.document, kind, get_offsets(self.anaphor), get_offsets(self.expected)

    def get(self, name: str) -> Any:
        """Return a field or a category by name. None if this error has no such category."""
        return getattr(self, name) if name in _FIELDS else self.categories.get(name)

    def to_record(self) -> dict[str, Any]:
        """Return plain data for JSON, with phrases as `{"start", "end", "text"}` in characters."""
        splits = {name: getattr(self, name) for name in ("antecedent_parts", "expected_parts")}
        return {
            **{name: getattr(self, name) for name in _FIELDS},
            **{name: _serialize_phrase(getattr(self, name)) for name in _PHRASES},
            **{name: [*map(_serialize_phrase, parts)] for name, parts in splits.items() if parts},
            "categories": dict(self.categories),
            "confidence": self.confidence,
            "explanation": self.explanation,
            "proposals": [
                {**proposal._asdict(), "antecedent": _serialize_phrase(proposal.antecedent)}
                for proposal in self.proposals
            ],
            "misled": self.misled,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Error) and all(
            getattr(self, name) == getattr(other, name) for name in ("system", "kind", "key")
        )

    def __hash__(self) -> int:
        return hash((self.system, self.key))

    def __repr__(self) -> str:
        antecedent, expected = (p.text if p else None for p in (self.antecedent, self.expected))
        return (
            f"Error({self.system}, {self.kind}: {self.anaphor.text!r} -> {antecedent!r}, "
            f"expected={expected!r}, cause={self.cause!r})"
        )


def get_offsets(phrase: Phrase | None) -> tuple[int, int] | None:
    return None if phrase is None else (phrase.start_char, phrase.end_char)


def _serialize_phrase(phrase: Phrase | None) -> dict[str, Any] | None:
    if phrase is None:
        return None
    return {"start": phrase.start_char, "end": phrase.end_char, "text": phrase.text}


Grouping = str | Callable[[Error], Any]


class Errors(Sequence[Error]):
    """Errors in the order of the text. Set operations compare by `Error.key`, across systems."""

    def __init__(
        self,
        errors: Iterable[Error] = (),
        valid_values: Mapping[str, Collection[str] | None] = _FIXED_VALUES,
    ) -> None:
        """`valid_values` has all that a field can hold, such as the systems without an error.

        None stands for any value.
        """
        self._errors = list(errors)
        self._valid_values = {**_FIXED_VALUES, **valid_values}

    @overload
    def __getitem__(self, index: int) -> Error: ...
    @overload
    def __getitem__(self, index: slice) -> Errors: ...
    def __getitem__(self, index: int | slice) -> Error | Errors:
        if isinstance(index, slice):
            return Errors(self._errors[index], self._valid_values)
        return self._errors[index]

    def __iter__(self) -> Iterator[Error]:
        return iter(self._errors)

    def __len__(self) -> int:
        return len(self._errors)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Errors | list) and self._errors == list(other)

    def filter(self, test: Callable[[Error], Any] | None = None, /, **values: Any) -> Errors:
        """Return the errors that pass `test` and have these values: `filter(kind="wrong")`.

        A list of values matches any of them. A value that no error can have is a ValueError.
        """
        if test is not None and not callable(test):
            raise TypeError(
                f"The positional argument of `filter` must be a function, and is {test!r}. Give "
                'a value with its field\'s name, as in filter(kind="wrong").'
            )
        kept = self._errors if test is None else [error for error in self if test(error)]
        for name, value in values.items():
            get_value, accepted = self._build_getter(name), parse_filter_values(value)
            if (valid_values := self._valid_values.get(name)) is None:
                warn_of_misspelling(name, accepted, map(get_value, self))
            else:
                check_filter_values(name, accepted, valid_values)
            kept = [error for error in kept if get_value(error) in accepted]
        return Errors(kept, self._valid_values)

    def group_by(self, by: Grouping) -> dict[Any, Errors]:
        """Return the errors by a field, a category or a function's result, largest group first."""
        get_value = self._build_getter(by)
        groups = defaultdict(list)
        for error in self:
            groups[get_value(error)].append(error)
        largest_first = sorted(groups.items(), key=lambda group: -len(group[1]))
        return {value: Errors(errors, self._valid_values) for value, errors in largest_first}

    def counts(self, by: Grouping) -> Counter[Any]:
        """Return the size of each group of `group_by`. Counts from shards add up with `+`."""
        return Counter(map(self._build_getter(by), self))

    def categorize(self, name: str, category: Callable[[Error], str]) -> Errors:
        """Return the same errors with one more category, computed by the caller's function."""
        errors = (replace(e, categories={**e.categories, name: category(e)}) for e in self)
        return Errors(errors, {**self._valid_values, name: None})

    def intersection(self, other: Iterable[Error]) -> Errors:
        """Return those of these errors that `other` has too."""
        keys = {error.key for error in other}
        return self.filter(lambda error: error.key in keys)

    def difference(self, other: Iterable[Error]) -> Errors:
        """Return those of these errors that `other` lacks."""
        keys = {error.key for error in other}
        return self.filter(lambda error: error.key not in keys)

    def union(self, other: Iterable[Error]) -> Errors:
        """Return these errors, and then those that only `other` has."""
        return self + Errors(other).difference(self)

    def symmetric_difference(self, other: Iterable[Error]) -> Errors:
        """Return the errors that just one of the two has."""
        others = Errors(other)
        return self.difference(others) + others.difference(self)

    __and__, __sub__, __or__, __xor__ = intersection, difference, union, symmetric_difference

    def __add__(self, other: Iterable[Error]) -> Errors:
        others = other if isinstance(other, Errors) else Errors(other)
        valid_values: dict[str, Collection[str] | None] = {}
        for name in self._valid_values | others._valid_values:
            first, second = self._valid_values.get(name), others._valid_values.get(name)
            valid_values[name] = dict.fromkeys([*first, *second]) if first and second else None
        return Errors([*self, *others], valid_values)

    def to_records(self) -> list[dict[str, Any]]:
        """Return plain data for JSON or a data frame."""
        return [error.to_record() for error in self]

    to_json = to_records

    def __json__(self) -> str:
        """Return the records as JSON text. `Doc.to_json` calls this, through srsly."""
        return json.dumps(self.to_records())

    def plot(self, by: Grouping = "kind", *, top: int = 15) -> Figure:
        """Return a bar chart of the `top` largest groups, by system. It needs the `plots` extra.

        One wrong link can be an error at both levels, so each level has a separate chart.
        """
        systems = list(self.counts("system"))
        counts = {level: {system: Counter[Any]() for system in systems} for level in KINDS}
        for value, group in self.group_by(by).items():
            for error in group if value is not None else ():
                counts[error.level][error.system][value] += 1
        title_suffix = f" by {by.replace('_', ' ')}" if isinstance(by, str) else ""
        return plot_counts(counts, title_suffix, top)

    def _repr_html_(self) -> str:
        return TEMPLATES.render(
            "errors.html",
            total=len(self),
            counts=self.counts(lambda error: (error.system, error.kind)),
            systems=list(self.counts("system")),
            kinds=[(level, kind) for level in self.counts("level") for kind in KINDS[level]],
            rows=self[:_NOTEBOOK_ROW_COUNT],
            causes=CAUSES,
        )

    def __repr__(self) -> str:
        levels = self.counts("level")
        return f"Errors({levels['pronoun']} at pronoun level, {levels['chain']} at chain level)"

    def _build_getter(self, by: Grouping) -> Callable[[Error], Any]:
        if callable(by):
            return by
        valid_names = dict.fromkeys((*_FIELDS, *CATEGORIES["pronoun"], *CATEGORIES["chain"]))
        valid_names |= dict.fromkeys(self._valid_values)
        if self and by not in valid_names and not any(by in error.categories for error in self):
            raise ValueError(
                f"Errors have no {by!r}. Use a function or one of: {', '.join(valid_names)}."
            )
        return lambda error: error.get(by)
