"""Finds the phrases that define an alias. They are matched as words, as parsers fail on them."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...codes import WordSet
from ..identity.proper_names import is_acronym
from ..mentions import Kind
from ..table import Discourse
from .targets import CLOSING_QUOTES, find_alias_target, find_topmost_mention, get_token_texts

_CUE_WORDS = WordSet(
    """( known referred trading doing operating formerly previously originally hereinafter hereafter
    nicknamed dubbed renamed rebranded alias aka a.k.a. a.k.a dba d.b.a. fka née nee goes called
    changed writes writing performs / " “ """
)
# The patterns match tokens that are joined by spaces, and end where the alias starts.
_ADVERB = (
    r"(?:also|better|best|formerly|previously|originally|now|later|since|commonly|widely|simply"
    r"|otherwise|more|often|usually|sometimes|then|once|herein(?:after)?|hereafter|together"
    r"|collectively|jointly|professionally|popularly) "
)
_OPENING_QUOTE = "[\"“‘'] "
_NAMING_PHRASE = re.compile(
    rf"(?:[,(—–-] )?(?:(?:who|which) )?(?:(?:is|was|are|were|has been|has|became) )?(?:{_ADVERB})*"
    r"(?:(?:known|referred to)(?: (?:to|in|by|here|herein|below)(?: \w+){0,3}?)? as "
    r"|(?:trading|doing business|operating|rebranded|writes|writing|performs) as |goes by "
    r"|nicknamed |renamed |dubbed |changed (?:its|his|her|their) name to "
    rf"|{_ADVERB}called |(?:formerly|previously|hereinafter|hereafter|alias|n[ée]e) "
    r"|(?:a\W*k\W*a|[df]\W*[bk]\W*a|t / a)(?: ?\.)? )"
    rf"(?:simply )?(?:the )?(?P<quote>{_OPENING_QUOTE})?(?:the )?",
    re.IGNORECASE,
)
_DEFINED_TERM = re.compile(
    rf"\( (?:(?:{_ADVERB}|each |, )*)(?:the |an? |this )?(?P<quote>{_OPENING_QUOTE})(?:the )?",
    re.IGNORECASE,
)
_ALTERNATIVE_TERM = re.compile(rf"(?:, )?(?:or|and) (?:the )?(?P<quote>{_OPENING_QUOTE})")
_CONNECTORS = WordSet("of for & - de van von")
# In tokens: a naming phrase before its cue word, the rest of it with its alias, and an alias.
_MAX_PREFIX_LENGTH, _MAX_SUFFIX_LENGTH, _MAX_ALIAS_LENGTH = 6, 28, 10


class Alias(NamedTuple):
    # The token rows of the alias where it is defined, and the mention row that it stands for.
    start: int
    end: int
    target: int
    reason: str


def find_aliases(discourse: Discourse) -> list[Alias]:
    """Return the aliases that the Docs define, in the order of the text."""
    cues = _CUE_WORDS(discourse.tokens.lower)
    aliases = {}
    for row in cues.nonzero()[0].tolist():
        is_quote = _CUE_WORDS.words[cues[row] - 1] in ('"', "“")
        for alias in (_read_nickname if is_quote else _read_aliases)(discourse, row):
            aliases[alias.start] = alias
    return sorted(aliases.values())


def _read_aliases(discourse: Discourse, cue: int) -> Iterator[Alias]:
    """Yield the aliases that a phrase with the token row `cue` defines."""
    paragraph = discourse.tokens.paragraph
    low, high = paragraph.searchsorted([paragraph[cue], paragraph[cue] + 1]).tolist()
    first = max(cue - _MAX_PREFIX_LENGTH, low + 1)
    words = get_token_texts(discourse, first, min(cue + _MAX_SUFFIX_LENGTH, high))
    text = " ".join(words)
    for row in range(first, cue + 1):
        offset = sum(map(len, words[: row - first])) + row - first
        match = _DEFINED_TERM.match(text, offset) or _NAMING_PHRASE.match(text, offset)
        if not match or first + text.count(" ", 0, match.end()) <= cue:
            continue
        target = -1
        while match:
            index = text.count(" ", 0, match.end())
            length = _measure_alias(words[index:], is_quoted=bool(match["quote"]))
            if length and not match["quote"] and _is_role(discourse, first + index, length):
                return
            if length and target < 0:
                target = find_alias_target(
                    discourse, row, low, words[index : index + length], is_term=bool(match["quote"])
                )
            if not length or target < 0:
                return
            reason = "a defined term" if match["quote"] else "an alias that the text states"
            yield Alias(first + index, first + index + length, target, reason)
            match = _ALTERNATIVE_TERM.match(text, len(" ".join(words[: index + length + 1])) + 1)
        return
    if cue >= first and words[cue - first] == "(":
        yield from _read_bracket(discourse, cue, low, words[cue - first + 1 :])


def _read_nickname(discourse: Discourse, quote: int) -> Iterator[Alias]:
    """Read 'Katherine "Kit" Dawlish'."""
    tokens = discourse.tokens
    if (
        not 0 < quote < len(tokens) - 3
        or tokens.paragraph[quote - 1] != tokens.paragraph[quote + 3]
    ):
        return
    if tokens.lexicon.births[tokens.word[quote - 1]] and tokens.has_capital[quote - 1]:
        _, nickname, closing, surname = get_token_texts(discourse, quote, quote + 4)
        is_nickname = closing in CLOSING_QUOTES and nickname.istitle() and surname[:1].isupper()
        if is_nickname and (target := find_topmost_mention(discourse, quote + 3, quote + 4)) >= 0:
            yield Alias(quote + 1, quote + 2, target, "an alias that the text states")


def _is_role(discourse: Discourse, start: int, length: int) -> bool:
    """Whether the words after "formerly" are a post: "Mayor of Leeds" or "Acme director"."""
    tokens, lexicon = discourse.tokens, discourse.tokens.lexicon
    before = [word for word in get_token_texts(discourse, start - 2, start) if word != "the"]
    if before[-1:] not in (["formerly"], ["previously"]):
        return False
    words = tokens.word[start : start + length + 1]
    is_post = (lexicon.person[words] >= 3) & (lexicon.births[words] == 0)
    return bool(is_post[0] or is_post[length:].any())


def _read_bracket(
    discourse: Discourse, bracket: int, low: int, words: list[str]
) -> Iterator[Alias]:
    """Read "Rail Agency (RA)", "RA (Rail Agency)" and "Acme Ltd (the Seller)"."""
    if ")" not in words:
        return
    has_article = words[0] == "the"
    inside, start = words[has_article : words.index(")")], bracket + 1 + has_article
    if not inside or _measure_alias(inside, is_quoted=False) < len(inside):
        return
    first = max(bracket - _MAX_ALIAS_LENGTH, low)
    before = get_token_texts(discourse, first, bracket)
    if len(inside) == 1 and sum(map(str.isupper, inside[0])) > 1:
        for matches, index in product((_abbreviates, _contracts), range(len(before) - 2, -1, -1)):
            if matches(inside[0], before[index:]):
                if (target := find_topmost_mention(discourse, first + index, bracket)) >= 0:
                    yield Alias(start, start + 1, target, "the name that it abbreviates")
                return
    if len(inside) > 1 and _abbreviates(before[-1], inside):
        if (target := find_topmost_mention(discourse, start, start + len(inside))) >= 0:
            yield Alias(bracket - 1, bracket, target, "the name that it abbreviates")
    elif (
        has_article
        and (target := find_alias_target(discourse, bracket, low, inside, is_term=True)) >= 0
    ):
        # After a common noun, "(the Pax Romana)" is more often a gloss.
        is_term = discourse.mentions.kind[target] == Kind.NAME or len(inside) == 1
        if is_term:
            yield Alias(start, start + len(inside), target, "a defined term")


def _measure_alias(words: list[str], *, is_quoted: bool) -> int:
    """Return the length of the capitalized name that `words` start with, or 0."""
    if not words or not words[0][:1].isupper():
        return 0
    words = words[: _MAX_ALIAS_LENGTH + 1]
    if is_quoted:
        length = next((i for i, word in enumerate(words) if word in CLOSING_QUOTES), 0)
        return length - (words[length - 1] in ",." and length > 1)
    length = 0
    for index, word in enumerate(words):
        if word[:1].isupper():
            length = index + 1
        elif word not in _CONNECTORS:
            # In "formerly Acme's director", the name is only a possessor.
            return 0 if word in ("'s", "’s") and index == length else length
    return length


def _abbreviates(acronym: str, words: list[str]) -> bool:
    """Whether `acronym` has the initials of `words`. A plural's "s" is ignored."""
    letters = "".join(filter(str.isalnum, acronym.removesuffix("s"))).lower()
    words = [word.lower() for word in words if word[:1].isalnum()]
    return bool(words) and is_acronym(letters, words)


def _contracts(acronym: str, words: list[str]) -> bool:
    """Whether `acronym` has letters of `words` in order, as "DNA" of "deoxyribonucleic acid"."""
    letters, text = "".join(filter(str.isalnum, acronym)).lower(), " ".join(words).lower()
    remaining = iter(text)
    has_ends = text[0] == letters[0] and words[-1][:1].lower() in letters[1:]
    return has_ends and len(words) <= len(letters) + 1 and all(c in remaining for c in letters)
