"""Marks the changes inside a direct quotation with square brackets, as editors do."""

from .edits import Change
from .source import Source

# Next to a bracket, these would make a Markdown link, image or link definition.
_LINK_PREFIXES, _LINK_SUFFIXES = ("]", "!"), ("[", "(")


def add_brackets(source: Source, changes: list[Change]) -> list[Change]:
    """Return `changes`, a noun phrase's and then its verbs', in brackets; [] if they do not fit.

    A contraction shares the brackets of its subject: "[Martin will]". "'s" needs no change.
    """
    text, (phrase, *verbs) = source.text, changes
    if any(verb.start != phrase.end for verb in verbs):
        return []
    verbs = [verb for verb in verbs if text[verb.start : verb.end].lower() not in ("'s", "’s")]
    start, end = phrase.start, (verbs[-1] if verbs else phrase).end
    if text.endswith("[", 0, start) and text.startswith("]", end):
        return [phrase, *verbs]
    if not can_insert_brackets(text, start, end):
        return []
    marked = [phrase._replace(new=source.opening_bracket + phrase.new), *verbs]
    return [*marked[:-1], marked[-1]._replace(new=f"{marked[-1].new}]")]


def can_insert_brackets(text: str, start: int, end: int) -> bool:
    return not (text.endswith(_LINK_PREFIXES, 0, start) or text.startswith(_LINK_SUFFIXES, end))
