"""Expands a short name to its chain's full one: "Vashtel" to "Irene Vashtel"."""

import re
from collections import defaultdict

from spacy.tokens import Span

from ..annotation import Annotation, MentionKind, Offsets
from ..discourse.chains.mentions import ChainMention
from ..discourse.chains.naming import choose_name
from ..discourse.grammar.heads import find_span_head
from .choices import Choice
from .names import list_names
from .source import Source

_WORD = re.compile(r"[^\W_]+")


class FullNames:
    """The mention with the full name of each entity, found on first use."""

    def __init__(self, source: Source, annotation: Annotation) -> None:
        self._source, self._entities = source, annotation.roots
        self._names: dict[Offsets, list[Offsets]] = defaultdict(list)
        for name in sorted(list_names(annotation)):
            self._names[self._entities[name]].append(name)
        self._expansions: dict[Offsets, dict[Offsets, Offsets]] = {}

    def expand_choice(self, choice: Choice) -> Choice:
        if choice.parts:
            return choice._replace(parts=tuple(map(self.expand_choice, choice.parts)))
        mention = choice.name or choice.referent
        entity = self._entities[mention]
        if entity not in self._expansions:
            self._expansions[entity] = self._find_expansions(self._names.get(entity, []))
        return choice._replace(name=self._expansions[entity].get(mention, choice.name))

    def _find_expansions(self, names: list[Offsets]) -> dict[Offsets, Offsets]:
        """Map each of one entity's `names` that abbreviates its full name to a mention of that."""
        spans = {name: span for name in names if (span := self._source.get_prose_span(name))}
        words = {name: _split_words(span.text) for name, span in spans.items()}
        if len(set(words.values())) < 2:
            return {}
        expected = _split_words(_choose_full_name(list(spans.values())))
        matches = [name for name in spans if expected <= words[name]]
        if not matches:
            return {}
        best = min(matches, key=lambda name: (spans[name].text.isupper(), len(words[name])))
        return {name: best for name in spans if words[name] < expected}


def _choose_full_name(names: list[Span]) -> str:
    """Return `Chain.name` without the cost of describing the Doc's other chains."""
    mentions = [ChainMention(n, find_span_head(n) or n.root, MentionKind.NAME) for n in names]
    is_person = any(mention.head.ent_type_ == "PERSON" for mention in mentions)
    return choose_name(mentions, is_person=is_person) or ""


def _split_words(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(name.casefold())) - {"s", "the"}
