"""The values that `Errors.filter` accepts."""

import warnings
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

_MAX_LISTED_VALUES = 20


def parse_filter_values(value: Any) -> list[Any]:
    """Return the items of a collection, or else a list of the one `value`."""
    is_collection = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return list(value) if is_collection else [value]


def check_filter_values(name: str, values: list[Any], valid_values: Collection[str]) -> None:
    """Raise a ValueError if one of `values` is neither None nor in `valid_values`."""
    for value in values:
        if value is not None and not (isinstance(value, str) and value in valid_values):
            choices = [*map(repr, valid_values)]
            if len(choices) > _MAX_LISTED_VALUES:
                choices[_MAX_LISTED_VALUES:] = ["..."]
            raise ValueError(
                f"There is no {name} {value!r}.{_suggest_value(value, valid_values)} "
                f"Choose from: {', '.join(choices)}."
            )


def warn_of_misspelling(name: str, values: list[Any], present_values: Iterable[Any]) -> None:
    """Warn if one of `values` is not among `present_values`, and resembles one of them."""
    strings = {value for value in present_values if isinstance(value, str)}
    for value in values:
        is_absent = isinstance(value, str) and value not in strings
        if is_absent and (suggestion := _suggest_value(value, strings)):
            warnings.warn(f"No error has the {name} {value!r}.{suggestion}", stacklevel=3)


def _suggest_value(value: Any, candidates: Iterable[str]) -> str:
    by_lower_case = {candidate.lower(): candidate for candidate in candidates}
    matches = get_close_matches(str(value).lower(), by_lower_case, n=1, cutoff=0.8)
    return f" Did you mean {by_lower_case[matches[0]]!r}?" if matches else ""
