"""Counts of errors: by kind and cause, by Martschat & Strube's categories, and across systems."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from typing import Any

from .errors import CAUSES, KIND_DEFINITIONS, KINDS, Error, Errors
from .table import Cell, Rate, Table

COMMON_LABEL = "common to all"
OVERLAP_DEFINITIONS = {
    COMMON_LABEL: "Errors that every system makes. A wrong link and no link are the same error.",
    "only it makes": "Errors of this system that no other makes.",
    "only it fixes": "Errors that every other system makes, and this one does not.",
}
_MAX_VALUES = 10
# By pair type, the name, title and categories of a table of recall errors.
_RECALL_BREAKDOWNS = {
    "name-name": ("names", "name pairs", ("overlap", "acronym", "entity_type")),
    "noun-name": ("noun_name", "a noun after a name", ("overlap", "entity_type")),
    "noun-noun": ("nouns", "noun pairs", ("head_match", "anaphor_form")),
}

ErrorsBySystem = Mapping[str, Errors]


def find_common_errors(by_system: ErrorsBySystem) -> Errors:
    """Return the errors that every system makes, as the first one made them."""
    return reduce(Errors.intersection, by_system.values()) if by_system else Errors()


def find_unique_errors(system: str, by_system: ErrorsBySystem) -> Errors:
    return by_system[system] - chain.from_iterable(_exclude_system(system, by_system).values())


def find_uniquely_fixed_errors(system: str, by_system: ErrorsBySystem) -> Errors:
    """Return the errors that all the other systems make, and this one does not."""
    return find_common_errors(_exclude_system(system, by_system)) - by_system[system]


def _exclude_system(system: str, by_system: ErrorsBySystem) -> ErrorsBySystem:
    return {name: errors for name, errors in by_system.items() if name != system}


def build_kind_table(by_level: Mapping[str, ErrorsBySystem]) -> Table:
    systems = list(dict.fromkeys(chain.from_iterable(by_level.values())))
    rows: list[list[Cell]] = []
    for level, by_system in by_level.items():
        counts = {name: errors.counts("kind") for name, errors in by_system.items()}
        for kind in KINDS[level] if counts else ():
            cells: list[Cell] = [counts[name][kind] if name in counts else "-" for name in systems]
            rows.append([f"{level}: {kind}", *cells])
    note = "One fault can show at both levels."
    columns = ["errors", *systems]
    return Table("kinds", "Errors by level and kind", columns, rows, note, KIND_DEFINITIONS)


def build_cause_table(by_system: ErrorsBySystem) -> Table:
    traced = {name: errors for name, errors in by_system.items() if any(e.cause for e in errors)}
    groups = [errors.group_by("cause") for errors in traced.values()]
    rows: list[list[Cell]] = []
    for cause, _ in Errors(chain.from_iterable(traced.values())).counts("cause").most_common():
        cells = [_format_error_count(group.get(cause, Errors())) for group in groups]
        rows.append([CAUSES.get(cause, "unknown"), *cells])
    note = "(+n): later pronouns that are linked rightly, and lose their referent to these errors."
    return Table("causes", "Causes of pronoun errors", ["cause", *traced], rows, note)


def build_chain_cause_table(by_system: ErrorsBySystem) -> Table:
    counts = {
        name: errors.counts(lambda error: (error.kind, error.cause))
        for name, errors in by_system.items()
        if any(error.cause for error in errors)
    }
    rows: list[list[Cell]] = [
        [f"{kind}: {CAUSES.get(cause, 'other')}", *(c[kind, cause] for c in counts.values())]
        for (kind, cause), _ in sum(counts.values(), Counter[Any]()).most_common()
    ]
    return Table("chain_causes", "Causes of chain errors", ["cause", *counts], rows)


def _format_error_count(errors: Sequence[Error]) -> Cell:
    return f"{len(errors)} (+{sum(error.misled for error in errors)})"


def build_pair_table(by_system: ErrorsBySystem) -> Table:
    columns = _add_common_column(by_system)
    rows: list[list[Cell]] = []
    for kind in KINDS["chain"]:
        counts = [errors.filter(kind=kind).counts("pair") for errors in columns.values()]
        for pair, _ in sum(counts, Counter[str]()).most_common():
            rows.append([f"{kind}: {pair}", *(counter[pair] for counter in counts)])
    title = "Chain errors by the types of anaphor and antecedent"
    return Table("pairs", title, ["errors", *columns], rows)


def build_recall_tables(by_system: ErrorsBySystem) -> Iterator[Table]:
    """Yield Martschat & Strube's breakdown of the recall errors between names and nouns."""
    recall = {name: e.filter(kind="recall") for name, e in _add_common_column(by_system).items()}
    for pair, (name, title, categories) in _RECALL_BREAKDOWNS.items():
        columns = [errors.filter(pair=pair) for errors in recall.values()]
        rows: list[list[Cell]] = [["errors", *map(len, columns)]] if any(columns) else []
        for category in categories:
            rows += _build_share_rows(columns, category)
        if pair == "noun-name":
            rows += _build_share_rows(columns, "anaphor_head")
        note = f"Percentages of the errors, with (their number). At most {_MAX_VALUES} values each."
        yield Table(name, f"Recall errors: {title}", ["category", *recall], rows, note)


def _build_share_rows(columns: list[Errors], category: str) -> list[list[Cell]]:
    counts = [errors.counts(category) for errors in columns]
    total = sum(counts, Counter[str | None]())
    del total[None]
    return [
        [
            f"{category.replace('_', ' ')}: {value}",
            *(
                Rate(counter[value] / len(errors) if errors else None, counter[value])
                for counter, errors in zip(counts, columns, strict=True)
            ),
        ]
        for value, _ in total.most_common(_MAX_VALUES)
    ]


def build_overlap_table(by_level: Mapping[str, ErrorsBySystem]) -> Table:
    rows: list[list[Cell]] = []
    for level, by_system in by_level.items():
        common_count = len(find_common_errors(by_system))
        for name, errors in by_system.items() if len(by_system) > 1 else ():
            unique_count = len(find_unique_errors(name, by_system))
            fixed_count = len(find_uniquely_fixed_errors(name, by_system))
            rows.append([name, level, len(errors), common_count, unique_count, fixed_count])
    columns = ["system", "level", "errors", *OVERLAP_DEFINITIONS]
    return Table("shared", "Errors across systems", columns, rows, "", OVERLAP_DEFINITIONS)


def _add_common_column(by_system: ErrorsBySystem) -> ErrorsBySystem:
    if len(by_system) < 2:
        return by_system
    # A common precision error can have a different antecedent, and so pair, in each system.
    keys = set.intersection(
        *({(e.key, e.get("pair")) for e in errors} for errors in by_system.values())
    )
    first = next(iter(by_system.values()))
    return {**by_system, COMMON_LABEL: first.filter(lambda e: (e.key, e.get("pair")) in keys)}
