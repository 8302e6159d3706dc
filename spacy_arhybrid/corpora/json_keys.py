"""Select the key of a JSON corpus that holds the gold's or a system's chains."""

from collections.abc import Sequence
from typing import Any

from .document import DISPLACED_PREFIX, ChainSource, CorpusError
from .records import RECORD_KEYS, JsonRecord, is_offset_pair
from .systems import MAVERICK_KEY, WL_COREF_KEY

GOLD_KEY = "clusters"
# `resolve --field-prefix` writes this key with any prefix.
PREDICTION_KEY = "predicted_clusters"


def is_chain_list(value: object) -> bool:
    """Return whether `value` is a list of lists of [start, end] pairs."""
    return isinstance(value, list) and all(
        isinstance(chain, list) and all(m is None or is_offset_pair(m) for m in chain)
        for chain in value
    )


def choose_chain_key(
    records: Sequence[JsonRecord], file: str, *, system: bool, key: str | None
) -> ChainSource:
    """Return `key`, or else the default: predictions for a `system`, and "clusters" for gold.

    Systems copy the gold "clusters" to their output and add their own chains beside them.
    """
    # Each key, with its non-empty values.
    keys: dict[str, list[Any]] = {}
    for record in records:
        for name, value in record.items():
            keys.setdefault(name, []).extend([value] if value else [])
    prediction_keys = [name for name in keys if name.endswith(PREDICTION_KEY)] or [
        name for name in (MAVERICK_KEY, WL_COREF_KEY) if name in keys
    ]
    if key is not None:
        is_field_prefix = key not in keys and key + PREDICTION_KEY in keys
        selected = key + PREDICTION_KEY if is_field_prefix else key
    elif not prediction_keys or (GOLD_KEY in keys and not system):
        selected = GOLD_KEY
    elif len(prediction_keys) == 1:
        [selected] = prediction_keys
    else:
        raise CorpusError(
            f"{file} has several systems' chains ({', '.join(prediction_keys)}). Name one with "
            f"--{'system' if system else 'gold'}-prefix (in convert, --prefix)."
        )
    other_names = tuple(
        name
        for name in keys
        if name != selected
        and (name == GOLD_KEY or name not in RECORD_KEYS)
        and not name.startswith(DISPLACED_PREFIX)
        and (name in prediction_keys or _has_chains(keys[name]))
    )
    return ChainSource(file, selected, selected in prediction_keys, key is not None, other_names)


def _has_chains(values: list[Any]) -> bool:
    return all(map(is_chain_list, values)) and any(map(any, values))
