"""A document's gold chains, indexed for evaluating links.

Heads come from the words alone, so a score depends on no parser and on no file format.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cache, cached_property, partial

from ..annotation.mentions import get_text_order
from ..corpora import Document, Offsets
from ..discourse.grammar.surface import adds_participle, find_head, is_pronoun


def contains_span(outer: Offsets, inner: Offsets) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def trim_punctuation(text: str, phrase: Offsets) -> Offsets:
    """Return `phrase` from its first letter or digit to its last, or unchanged if it has none."""
    start, end = phrase
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not text[end - 1].isalnum():
        end -= 1
    return (start, end) if start < end else phrase


def is_pronoun_mention(text: str, phrase: Offsets) -> bool:
    """Return whether `phrase` is a third-person pronoun, with or without punctuation."""
    return is_pronoun(text, trim_punctuation(text, phrase))


class GoldIndex:
    """Built once for a document, and shared by every system that is evaluated on it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text
        self.splits = document.split_antecedents
        # Every system and member tests the same phrases.
        self.is_pronoun = cache(partial(is_pronoun_mention, self.text))
        # A split antecedent can involve mentions that are in no chain.
        unchained = {m for anaphor, parts in self.splits.items() for m in (anaphor, *parts)}
        unchained -= document.annotation.entity_ids.keys()
        self.entity_ids = document.annotation.entity_ids | {
            mention: -number for number, mention in enumerate(sorted(unchained), 1)
        }
        # Each anaphor's closest earlier mention or, failing that, the last part of its split.
        self.previous = {anaphor: parts[-1] for anaphor, parts in self.splits.items()}
        self.previous |= document.annotation.previous_mentions
        self._chains = {
            self.entity_ids[chain[0]]: chain
            for chain in (*document.clusters, *([mention] for mention in unchained))
        }
        # Each pronoun, and whether a name, noun phrase or split antecedent precedes it.
        self.pronouns: dict[Offsets, bool] = {}
        for chain in self._chains.values():
            is_named = False
            for mention in chain:
                is_named |= mention in self.splits
                if self.is_pronoun(mention):
                    self.pronouns[mention] = is_named
                else:
                    is_named = True
        self._sorted_mentions = sorted(self.entity_ids, key=get_text_order)
        self._starts = [start for start, _ in self._sorted_mentions]
        self._enclosing = _find_enclosing_rows(self._sorted_mentions)
        self._matches: dict[Offsets, Offsets | None] = {}
        self._groups: dict[int, set[frozenset[int | Offsets]]] = {}

    def find_mention(self, phrase: Offsets) -> Offsets | None:
        """Return the gold mention that a system's phrase stands for, by Barbu's rule.

        That is the mention with the same words, or else the most similar one around the phrase's
        head, provided that the phrase contains that mention's head.
        """
        if phrase in self.entity_ids:
            return phrase
        if phrase not in self._matches:
            self._matches[phrase] = self._match_by_words(phrase) or self._match_by_head(phrase)
        return self._matches[phrase]

    def find_pronoun(self, phrase: Offsets) -> Offsets:
        """Return the gold's span of the pronoun `phrase`, or `phrase` if the gold has none."""
        return phrase if phrase in self.pronouns else self._match_by_words(phrase) or phrase

    def is_correct(self, pronoun: Offsets, antecedent: Offsets) -> bool:
        """Return whether `antecedent` is in the chain of `pronoun`, and is no later pronoun."""
        mention = self.find_mention(antecedent)
        return (
            mention is not None
            and self.entity_ids[mention] == self.entity_ids.get(pronoun)
            and (mention < pronoun or mention not in self.pronouns)
        )

    def are_coreferent(self, first: Offsets, second: Offsets) -> bool:
        return len(self._identify_entities([first, second])) == 1

    def can_judge_split(self, pronoun: Offsets) -> bool:
        """Return False if `pronoun` has no earlier mention in gold that marks no splits at all."""
        return bool(self.splits) or self.find_pronoun(pronoun) in self.previous

    def is_correct_split(self, pronoun: Offsets, parts: Collection[Offsets]) -> bool:
        """Return whether `parts` are all the members of the entity of `pronoun`, and no others.

        The members are those of a gold split antecedent, or of a coordination in the chain.
        """
        if (entity := self.entity_ids.get(pronoun)) is None:
            return False
        if entity not in self._groups:
            self._groups[entity] = set(self._list_groups(self._chains[entity]))
        if self._identify_entities(parts) in self._groups[entity]:
            return True
        # Gold without singletons may mark a coordination, and none of its conjuncts.
        extent = min(parts)[0], max(end for _, end in parts)
        mention = self.find_mention(extent)
        return (
            mention is not None
            and self.entity_ids[mention] == entity
            and self._is_coordination(mention)
            and self.text.count(",", *extent) < len(parts) + (len(parts) > 2) - 1
        )

    def _identify_entities(self, phrases: Collection[Offsets]) -> frozenset[int | Offsets]:
        """Return the gold entity of each phrase, or its offsets if it has none."""
        mentions = ((self.find_mention(phrase), phrase) for phrase in phrases)
        return frozenset(self.entity_ids[m] if m else phrase for m, phrase in mentions)

    def _list_groups(self, chain: list[Offsets]) -> Iterator[frozenset[int | Offsets]]:
        for mention in chain:
            if mention in self.splits:
                yield self._identify_entities(self.splits[mention])
            elif self._is_coordination(mention):
                low, high = (bisect_left(self._starts, offset) for offset in mention)
                yield self._identify_entities(
                    [
                        self._sorted_mentions[row]
                        for row in range(low, high)
                        if (parent := self._enclosing[row]) >= 0
                        and self._sorted_mentions[parent] == mention
                    ]
                )

    def _is_coordination(self, mention: Offsets) -> bool:
        return " " in self.text[slice(*find_head(self.text, mention))]

    @cached_property
    def _mentions_by_words(self) -> dict[Offsets, Offsets]:
        return {trim_punctuation(self.text, m): m for m in self._sorted_mentions}

    def _match_by_words(self, phrase: Offsets) -> Offsets | None:
        return self._mentions_by_words.get(trim_punctuation(self.text, phrase))

    def _match_by_head(self, phrase: Offsets) -> Offsets | None:
        text, candidates, head = self.text, [], None
        for mention in self._list_enclosing_mentions(find_head(text, phrase)):
            mention_head = find_head(text, mention)
            if not contains_span(phrase, mention_head) or head not in (None, mention_head):
                break
            candidates.append(mention)
            head = mention_head
        if candidates:
            return min(candidates, key=lambda m: abs(m[0] - phrase[0]) + abs(m[1] - phrase[1]))
        row = bisect_left(self._starts, phrase[0])
        for mention in self._sorted_mentions[row : bisect_right(self._starts, phrase[0])]:
            if adds_participle(text, *sorted((mention, phrase))):
                return mention
        return None

    def _list_enclosing_mentions(self, phrase: Offsets) -> Iterator[Offsets]:
        """Yield the gold mentions that cover `phrase`, innermost first."""
        row = bisect_right(self._starts, phrase[0]) - 1
        while row >= 0:
            if self._sorted_mentions[row][1] >= phrase[1]:
                yield self._sorted_mentions[row]
            row = self._enclosing[row]


def _find_enclosing_rows(sorted_mentions: list[Offsets]) -> list[int]:
    """Return, for each mention, the last earlier row that ends at or after it, or -1."""
    enclosing: list[int] = []
    for row, (_, end) in enumerate(sorted_mentions):
        parent = row - 1
        while parent >= 0 and sorted_mentions[parent][1] < end:
            parent = enclosing[parent]
        enclosing.append(parent)
    return enclosing
