"""The name, label and definition of every measure."""

from typing import NamedTuple

from ..scoring import LABELS


class Measure(NamedTuple):
    label: str
    definition: str
    # For a fraction of `PronounCounts.totals`, the keys that add up to its two terms.
    numerator: tuple[str, ...] = ()
    denominator: tuple[str, ...] = ()


PRONOUN_MEASURES = {
    "success": Measure(
        "success",
        "Of the pronouns with an earlier gold mention, the share linked into the right chain.",
        ("anaphors_right",),
        ("anaphors",),
    ),
    "precision": Measure(
        "precision",
        "Of the system's links from pronouns, the share that is right.",
        ("links_right",),
        ("links",),
    ),
    "recall": Measure(
        "recall",
        "Of the pronouns that have a link or should have one, the share with a right link.",
        ("links_right",),
        ("identified",),
    ),
    "f": Measure(
        "F",
        "The harmonic mean of precision and recall.",
        ("links_right", "links_right"),
        ("links", "identified"),
    ),
    "entity": Measure(
        "entity",
        "Of the pronouns with an earlier name or noun phrase in their gold chain, the share whose "
        "links lead to the right entity.",
        ("named_right",),
        ("named",),
    ),
    "entity_precision": Measure(
        "entity precision",
        "Of the pronouns whose links lead to a name or noun phrase, the share that reach the "
        "right entity.",
        ("referents_right",),
        ("referents",),
    ),
}
CONFIDENCE_MEASURES = {
    "entity_at_90": Measure(
        "entity at 90% precision",
        "The entity score at the lowest confidence threshold that keeps entity precision at 90%.",
    ),
    "calibration": Measure(
        "calibration",
        "The mean distance between confidence and the share that is right; lower is better.",
    ),
}
_CHAIN_DEFINITIONS = {
    "muc": "Counts the links that must be added or removed to turn one set of chains into the "
    "other.",
    "bcub": "For each mention, the overlap of its gold chain and its system chain, averaged.",
    "ceafm": "The share of mentions in the right chain, when chains are paired one to one.",
    "ceafe": "The similarity of chains paired one to one, with every chain weighted equally.",
    "blanc": "The mean of the scores for pairs of mentions that corefer and pairs that do not.",
    "lea": "The share of each chain's pairs of mentions that is found, weighted by its size.",
    "conll": "The mean of the F1 scores of MUC, B-cubed and CEAF-e.",
    "mentions": "Whether the mentions are found at all, in whatever chain.",
}
CHAIN_MEASURES = {name: Measure(label, _CHAIN_DEFINITIONS[name]) for name, label in LABELS.items()}
MEASURES = PRONOUN_MEASURES | CONFIDENCE_MEASURES | CHAIN_MEASURES
# Release 0.1.0's name for "entity_at_90".
RELEASED_ALIAS = "sure"

_NAMES_BY_SPELLING = {RELEASED_ALIAS: "entity_at_90"} | {
    spelling.lower(): name for name, m in MEASURES.items() for spelling in (name, m.label)
}


def parse_measure(measure: str) -> str:
    """Return the key in `MEASURES` for a key or a label, in any letter case."""
    if (name := _NAMES_BY_SPELLING.get(str(measure).lower())) is None:
        raise ValueError(f"There is no measure {measure!r}. Choose from {list(MEASURES)}.")
    return name


def get_definitions(*names: str) -> dict[str, str]:
    """Return the definitions of these `MEASURES`, by label."""
    return {MEASURES[name].label: MEASURES[name].definition for name in names}
