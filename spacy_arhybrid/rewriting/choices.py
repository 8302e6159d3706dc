"""Chooses the mention to copy for each anaphor whose link reaches the threshold."""

from collections.abc import Mapping
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotation import LinkRow, MentionKind, Offsets, Resolution, read_resolution
from ..annotation.links import check_threshold
from .names import NamePath, find_name_paths, get_confidence


class Choice(NamedTuple):
    """What a pronoun or a description stands for, in character offsets."""

    anaphor: Offsets
    # For a split antecedent, the range from its first part to its last.
    referent: Offsets
    # A name in the referent's chain, to be used instead of it.
    name: Offsets | None = None
    # The choice for each part of a split antecedent.
    parts: tuple[Choice, ...] = ()


def require_resolution(doc: Doc, threshold: float | None) -> Resolution:
    """Return the links on `doc`. Raise a ValueError if it has none, or `threshold` is invalid."""
    if threshold is not None:
        check_threshold("threshold", threshold)
    resolution = read_resolution(doc)
    if resolution is None:
        raise ValueError(
            "No resolver has run on the text. Add one to the pipeline first, as in "
            'nlp.add_pipe("hybrid_selector").'
        )
    return resolution


def choose_referents(
    resolution: Resolution,
    threshold: float | None = None,
    name_paths: Mapping[Offsets, NamePath] | None = None,
) -> list[Choice]:
    """Return the pronouns whose links reach `threshold`, by default their component's.

    By default, `name_paths` lead to the first name among each mention's antecedents.
    """
    annotation = resolution.original
    paths = find_name_paths(annotation) if name_paths is None else name_paths
    links = {link.anaphor: link for link in annotation.rows}
    choices = []
    for pronoun in (*annotation.referents, *annotation.split_referents):
        link = links[pronoun]
        min_confidence = _get_min_confidence(resolution, link, threshold)
        if (confidence := get_confidence(link)) < min_confidence:
            continue
        parts = []
        for referent in annotation.get_referents(pronoun):
            name, certainty, _ = paths.get(referent, (referent, 1.0, None))
            is_better = name != referent and confidence * certainty >= min_confidence
            parts.append(Choice(pronoun, referent, name if is_better else None))
        extent = parts[0].referent[0], parts[-1].referent[1]
        choices.append(parts[0] if len(parts) == 1 else Choice(pronoun, extent, None, tuple(parts)))
    return choices


def choose_description_names(
    resolution: Resolution, threshold: float | None, name_paths: Mapping[Offsets, NamePath]
) -> list[Choice]:
    """Return the noun phrases whose path to a name reaches `threshold`."""
    kinds = resolution.original.kinds
    return [
        Choice(mention, name)
        for mention, (name, certainty, link) in name_paths.items()
        if link is not None
        and kinds[mention] in (MentionKind.NOUN, MentionKind.NAME)
        and certainty >= _get_min_confidence(resolution, link, threshold)
    ]


def find_uncertain_mentions(resolution: Resolution, threshold: float | None) -> set[Offsets]:
    """Return the mentions whose path to their chain's name or referent is below `threshold`."""
    annotation = resolution.original
    paths = find_name_paths(annotation, is_directed=False)
    choices = choose_referents(resolution, threshold, paths)
    choices += choose_description_names(resolution, threshold, paths)
    certain = {
        choice.anaphor
        for choice in choices
        if choice.name or choice.referent not in paths or paths[choice.referent].link is None
    }
    unnamed = (mention for mention, path in paths.items() if path.link is not None)
    return {*unnamed, *annotation.referents, *annotation.split_referents} - certain


def _get_min_confidence(resolution: Resolution, link: LinkRow, threshold: float | None) -> float:
    if threshold and link.confidence is None:
        raise ValueError(
            f"threshold={threshold} cannot be applied: spacy_arhybrid 0.1.0 stored the links "
            f"of '{link.resolver}' on this Doc without a confidence. Run that component on "
            "the Doc again."
        )
    return resolution.rewrite_thresholds[link.resolver] if threshold is None else threshold
