"""The words of each name, and which names are variants of one another."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints, expand_ranges, find_roots, scatter
from ..codes import WordSet
from .labels import IS_PROPER, Dep, Tag
from .lexicon import Gender, Lexicon
from .mentions import Kind, ParsedMentions
from .tokens import Tokens

_PARTICLES = WordSet("de da di du van von der al el bin la le -")


@dataclass(frozen=True)
class Names:
    """Columns over all mentions. For one that is no name, they describe its head."""

    # Token rows: the name's first word, and its first word that is no title.
    first: Ints
    given: Ints
    # The `Gender` that a title shows.
    title_gender: Ints
    # The mention row of the name's first variant in its Doc: "Ada Byron" for "Byron" and "Ada".
    entity: Ints


def read_names(tokens: Tokens, mentions: ParsedMentions) -> Names:
    is_name, head = mentions.kind == Kind.NAME, mentions.head
    name_rows = is_name.nonzero()[0]
    if not len(name_rows):
        return Names(head, head, np.zeros_like(head), mentions.rows)
    lexicon, rows, word = tokens.lexicon, tokens.rows, tokens.word
    is_inside = IS_PROPER[tokens.tag] | _PARTICLES.has(tokens.lower)
    is_inside &= (tokens.head > rows) & (tokens.dep != Dep.POSS) | (tokens.tag == Tag.PUNCT)
    is_inside[mentions.head] = False
    run_start = np.maximum.accumulate(rows * ~is_inside[rows - 1])
    name_start: Ints = np.maximum(run_start[head], mentions.first)
    first = np.where(is_name, name_start, head)

    is_first_name = (lexicon.births[word] >= 3) & (lexicon.gender[word] == Gender.UNKNOWN)
    is_title = (lexicon.person[word] >= 3) & ~is_first_name
    after_title = np.maximum.accumulate(np.where(is_title, rows + 1, 0))
    given_start: Ints = np.maximum(after_title[head - 1], first)
    given = np.where(first < head, given_start, head)
    gendered = np.maximum.accumulate(np.where(lexicon.gender[word] > 0, rows, -1))[head - 1]
    title_gender = np.where((first < head) & (gendered >= first), lexicon.gender[word[gendered]], 0)

    given_name: Ints = np.where(given < head, tokens.lower[given], 0)
    given_gender = get_name_gender(lexicon, word[given]) * (given < head)
    gender: Ints = np.where(title_gender > 0, title_gender, given_gender)
    columns = mentions.doc, given_name, tokens.lower[head], gender, lexicon.births[word[given]] > 0
    variants = _find_first_variants(*(column[name_rows].tolist() for column in columns))
    entity = scatter(len(mentions), name_rows, name_rows[variants])
    return Names(first, given, title_gender, find_roots(np.where(is_name, entity, mentions.rows)))


def map_name_words_to_heads(tokens: Tokens, mentions: ParsedMentions, names: Names) -> Ints:
    """Return, by token, the head of its name, such as "Windows" for "11", or else itself."""
    is_number = (tokens.dep == Dep.NUMMOD) & (tokens.head == tokens.rows - 1)
    heads = np.where(is_number, tokens.head, tokens.rows)
    words, owners = expand_ranges(names.first, mentions.head - names.first)
    heads[words] = mentions.head[owners]
    return heads


def get_name_gender(lexicon: Lexicon, word: Ints) -> Ints:
    """Return the `Gender` of the lexicon rows `word` that are first names of one sex."""
    share = lexicon.female_share[word]
    return (share == 1) * int(Gender.MASCULINE) + (share == 9) * int(Gender.FEMININE)


def _find_first_variants(
    docs: list[int], givens: list[int], lasts: list[int], genders: list[int], personal: list[bool]
) -> list[int]:
    """Return, for each name, the index of the earlier name that it repeats, or else its index."""
    seen: dict[tuple[int, ...], int] = {}
    variants = []
    for row, (doc, given, last, gender) in enumerate(
        zip(docs, givens, lasts, genders, strict=True)
    ):
        if given:
            variant = seen.setdefault((doc, given, last, 0), row)
            seen[doc, last, gender] = variant
            # A family shares its surname; alone it mostly means the one who was named first.
            seen.setdefault((doc, last, 0), variant)
            if personal[row]:
                seen[doc, given, 0] = seen[doc, given, gender] = variant
        else:
            variant = seen.setdefault((doc, last, gender), row)
        variants.append(variant)
    return variants
