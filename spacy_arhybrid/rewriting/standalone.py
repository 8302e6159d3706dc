"""The choices for a passage that is read without the rest of its Doc."""

from ..annotation import Resolution
from ..discourse.grammar.definites import is_capitalized_description
from .choices import Choice, choose_description_names, choose_referents
from .names import find_name_paths, list_names
from .source import Source


def choose_standalone_referents(
    source: Source, resolution: Resolution, threshold: float | None, *, descriptions: bool
) -> list[Choice]:
    """Return the choices with any name in each chain, also a later one."""
    annotation = resolution.original
    names = [
        name
        for name in list_names(annotation)
        if (span := source.get_prose_span(name)) and not is_capitalized_description(span)
    ]
    paths = find_name_paths(annotation, names, is_directed=False)
    choices = choose_referents(resolution, threshold, paths)
    return choices + (
        choose_description_names(resolution, threshold, paths) if descriptions else []
    )
