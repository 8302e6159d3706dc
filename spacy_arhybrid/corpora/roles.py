"""Detect a comparison in which the gold and the system's chains are not what the caller meant."""

from collections.abc import Sequence

from .docbin import SYSTEM_PREFIX
from .docs import GOLD_PREFIX
from .document import ChainSource, CorpusError, Document


def check_roles(pairs: Sequence[tuple[Document, Document]]) -> None:
    """Raise `CorpusError` if the sides are swapped, or the system's chains are a copy of the gold.

    A plain gold file passes as its own system, and so does any explicit choice of chains.
    """
    pairs_by_file: dict[ChainSource, list[tuple[Document, Document]]] = {}
    for gold, system in pairs:
        if system.chain_source is not None:
            pairs_by_file.setdefault(system.chain_source, []).append((gold, system))
    prediction_files = [source.file for source in pairs_by_file if source.is_prediction]
    for source, file_pairs in pairs_by_file.items():
        if source.is_prediction or source.is_explicit:
            continue
        is_copy = are_chains_identical(file_pairs)
        for gold, system in file_pairs:
            gold_source = gold.chain_source
            if gold_source and gold.links and system.links is None and not is_copy:
                # `convert --system` stores predictions under the default name, with their links.
                gold_source = gold_source._replace(is_prediction=True)
            _check_order(gold_source, source, is_copy)
        if is_copy and source.other_names:
            raise CorpusError(
                f"{source.file}: the chains in {source.name!r} are a copy of the gold, and the "
                f"file also has chains in {', '.join(map(repr, source.other_names))}. Name the "
                "system's with --system-prefix (in convert, --prefix)."
            )
        if is_copy and prediction_files:
            raise CorpusError(
                f"{source.file} has only a copy of the gold, unlike {prediction_files[0]}. Run "
                "the system on it, or move it out of the system's directory."
            )


def are_chains_identical(pairs: Sequence[tuple[Document, Document]]) -> bool:
    return any(gold.clusters for gold, _ in pairs) and all(
        gold.clusters == system.clusters for gold, system in pairs
    )


def _check_order(gold: ChainSource | None, system: ChainSource, is_copy: bool) -> None:
    if gold is None or gold.is_explicit or gold.file == system.file:
        return
    prediction_names = [
        name for name in gold.other_names if is_copy and name not in system.other_names
    ]
    if gold.is_prediction or (
        not is_copy and (gold.name, system.name) == (SYSTEM_PREFIX, GOLD_PREFIX)
    ):
        prediction_names = [gold.name]
    if prediction_names:
        raise CorpusError(
            f"The arguments look swapped: the gold, {gold.file}, has a system's chains "
            f"({', '.join(prediction_names)}), and the system's output, {system.file}, has none. "
            "Give the gold first. To keep this order, name the gold chains with --gold-prefix."
        )
