"""Chooses a chain's name among the forms of its mentions."""

from collections import Counter
from collections.abc import Sequence

from ...pronouns import POSSESSIVE_DETERMINERS
from .mentions import ChainMention
from .name_forms import format_description, format_proper_name, is_title

# The first name form is skipped if the best supported one has this many times its support.
_MAX_SUPPORT_RATIO = 4
# Only the first so many distinct forms are compared with each other, to bound the time.
_MAX_FORMS = 20


def choose_name(mentions: Sequence[ChainMention], *, is_person: bool) -> str | None:
    """Return the fullest form of the entity's first name, or else its first description."""
    names = Counter(filter(None, (format_proper_name(m, is_person=is_person) for m in mentions)))
    if names:
        return _choose_proper_name(names, is_person)
    # "Jenna's mother" says more than "her mother".
    ranked = sorted(mentions, key=lambda mention: mention.span[0].lower_ in POSSESSIVE_DETERMINERS)
    return next(filter(None, map(format_description, ranked)), None)


def _choose_proper_name(counts: Counter[str], is_person: bool) -> str:
    words = {name: _split_words(name, is_person) for name in list(counts)[:_MAX_FORMS]}
    variants = {
        name: [other for other in words if _is_short_form(words[other], words[name])]
        for name in words
    }
    support = {name: sum(counts[variant] for variant in variants[name]) for name in words}
    first = next(n for n in words if support[n] * _MAX_SUPPORT_RATIO >= max(support.values()))
    return max(
        (name for name in words if first in variants[name]),
        # A third word, as in "Acme Board Meeting", is more often an error than a second.
        key=lambda name: (min(len(words[name]), 2), not name.isupper(), counts[name]),
    )


def _split_words(name: str, is_person: bool) -> list[str]:
    words = name.casefold().replace(".", "").split()
    return words[1:] if is_person and len(words) > 1 and is_title(words[0]) else words


def _is_short_form(short: list[str], full: list[str]) -> bool:
    """Return whether `short` has only words of `full`, or is its acronym."""
    if set(short) <= set(full):
        return True
    initials = [word[0] for word in full if word not in ("of", "for", "and", "the", "&")]
    return short == ["".join(initials)]
