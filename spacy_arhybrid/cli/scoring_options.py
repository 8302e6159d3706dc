"""Options that the scoring commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from .. import corpora
from ..scoring import Matching, needs_trees
from .common import DEFAULT_ENCODING, OptionError, load_model, print_notes, validate_encoding

_CHAINS_HELP = "The span-group prefix (.spacy) or the key (JSON Lines) of the {} chains."

GoldArgument = Annotated[
    Path, typer.Argument(help="Gold annotation: a file or directory in any format.")
]
MatchingOption = Annotated[
    Matching,
    typer.Option("--matching", "--match", case_sensitive=False, help="How mentions are matched."),
]
SingletonsOption = Annotated[bool, typer.Option(help="Count chains of one mention.")]
PartialGoldOption = Annotated[
    bool,
    typer.Option("--partial-gold", help="Do not score the mentions that the gold leaves unmarked."),
]
CompleteGoldOption = Annotated[
    bool,
    typer.Option(
        "--complete-gold", help="Score unmarked mentions, even if the gold looks partial."
    ),
]
SystemEncodingOption = Annotated[
    str | None,
    typer.Option(
        callback=validate_encoding,
        help="The encoding of the system's files, if it differs from --encoding.",
    ),
]
AllowUnpairedOption = Annotated[
    bool,
    typer.Option(
        "--allow-unpaired", help="Score a missing or failed document as empty; skip extra ones."
    ),
]
GoldPrefixOption = Annotated[str | None, typer.Option(help=_CHAINS_HELP.format("gold"))]
SystemPrefixOption = Annotated[str | None, typer.Option(help=_CHAINS_HELP.format("system's"))]
CacheOption = Annotated[Path | None, typer.Option(help="A directory in which to cache parses.")]
EncoderOption = Annotated[
    str | None, typer.Option(help="A directory that contains the accurate preset's encoder.")
]


def parse_completeness_options(partial: bool, complete: bool) -> bool | None:
    """Return the `complete` argument of `corpora.read` for --partial-gold and --complete-gold."""
    if partial and complete:
        raise OptionError("--partial-gold and --complete-gold contradict each other. Give one.")
    return complete if partial or complete else None


def read_gold(
    paths: Path | Sequence[Path],
    prefix: str | None,
    partial: bool,
    *,
    complete: bool = False,
    encoding: str = DEFAULT_ENCODING,
) -> list[corpora.Document]:
    paths = [paths] if isinstance(paths, Path) else paths
    completeness = parse_completeness_options(partial, complete)
    documents = corpora.read(paths, prefix, encoding=encoding, complete=completeness)
    if not any(document.clusters or document.gap for document in documents):
        names = ", ".join(map(str, paths))
        raise ValueError(f"{names} marks no mentions, so there is nothing to score against.")
    return documents


def add_required_trees(
    gold: list[corpora.Document],
    systems: Iterable[Sequence[corpora.Document]],
    matching: Matching,
    model: str,
) -> list[corpora.Document]:
    """Return `gold`, parsed by `model` if `matching` needs heads that it or `systems` lack."""
    pairs = (pair for system in systems for pair in zip(gold, system, strict=True))
    if not any(needs_trees(key, response, matching) for key, response in pairs):
        return gold
    print_notes(f"Parsing with {model}, to find the heads of mentions.")
    return corpora.with_syntax(gold, load_model(model))
