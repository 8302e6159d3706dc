"""Another system's chains, read from the Doc, as one more member.

Each mention links to the previous one of a kind that suits it, so that a pronoun's links lead to a
name or noun if its chain has any. A pronoun that opens its chain links forward.
"""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation import (
    Annotation,
    Links,
    MentionKind,
    Mentions,
    Offsets,
    get_span,
    read_span_groups,
)
from ..discourse import Discourse
from ..discourse.alignment import describe_spans
from ..discourse.views import get_view_of
from .base import Resolver
lazy from ..corpora.systems import convert_coreferee_chains, is_coreferee_value

_NOMINAL = MentionKind.NOUN, MentionKind.NAME
_NON_PRONOMINAL = *_NOMINAL, MentionKind.CLAUSE
# For each kind of anaphor: the kinds of earlier mention that it links to and, failing those, the
# kinds of which it takes the chain's first mention, in order of preference.
_ANTECEDENT_KINDS = {
    MentionKind.THIRD_PERSON: (
        (*_NOMINAL, MentionKind.THIRD_PERSON),
        [_NOMINAL, (MentionKind.CLAUSE,)],
    ),
    MentionKind.PARTICIPANT: (tuple(MentionKind), [_NON_PRONOMINAL, (MentionKind.THIRD_PERSON,)]),
    **dict.fromkeys(_NON_PRONOMINAL, (_NON_PRONOMINAL, [])),
}


class External(Resolver):
    """Reads the span groups `<source>_N` or, if the Doc has none, the extension `<source>`."""

    anaphor_kinds = tuple(MentionKind)
    is_external = True

    def __init__(self, source: str = "coref_clusters") -> None:
        self.source = source

    @property
    def settings(self) -> dict[str, Any]:
        return {"source": self.source}

    def resolve(self, discourse: Discourse) -> Annotation:
        # A mention stays in the first chain that has it.
        number_by_span: dict[tuple[int, Offsets], int] = {}
        for doc_index, doc in enumerate(discourse.docs):
            chains_of_spans = self._read_chains(doc, discourse.source_docs[doc_index])
            for number, chain in enumerate(chains_of_spans, 1):
                for span in (span for span in chain if span.text.strip()):
                    number_by_span.setdefault((doc_index, (span.start_char, span.end_char)), number)
        spans = Mentions.from_spans(
            [span for _, span in number_by_span], None, [i for i, _ in number_by_span]
        )
        mentions, chain_numbers = describe_spans(discourse, spans), list(number_by_span.values())
        chains: dict[tuple[int, int], list[int]] = {}
        for index in mentions.head_start.argsort(kind="stable").tolist():
            chains.setdefault((int(mentions.doc[index]), chain_numbers[index]), []).append(index)
        kinds = mentions.kind.tolist()
        pairs = [pair for chain in chains.values() for pair in _link_chain(chain, kinds)]
        anaphors, antecedents = np.array(pairs, np.intp).reshape(-1, 2).T
        explanations = [f"chain {chain_numbers[index]} of {self.source}" for index, _ in pairs]
        return Annotation(mentions, Links.build(anaphors, antecedents, explanations))

    def _read_chains(self, doc: Doc, source_doc: Doc) -> list[list[Span]]:
        """Return the chains as spans of `doc`, the view of the user's `source_doc`."""
        if groups := read_span_groups(doc, self.source):
            # The groups of a Doc with merged tokens are valid in its view only as offsets.
            return [
                [get_span(doc, (s.start_char, s.end_char)) for s in g if len(s)] for g in groups
            ]
        chains = self._read_extension(source_doc)
        if chains is None:
            return []
        if is_coreferee_value(chains):
            chains = convert_coreferee_chains(chains, source_doc)
        if not _is_sequence(chains) or not all(map(_is_sequence, chains)):
            raise ValueError(self._describe_error(f"it holds {chains!r:.80}"))
        view = get_view_of(doc)
        text_length = len(view.prose.flags) - 1 if view.prose else len(doc.text)
        # fastcoref gives None for a mention on a special token, and a mention may lie in code.
        source_chains = [[self._parse_offsets(m, text_length) for m in chain] for chain in chains]
        return [
            [get_span(doc, span) for m in chain if m and (span := view.map_from_source(m))]
            for chain in source_chains
        ]

    def _read_extension(self, doc: Doc) -> Any:
        if Doc.has_extension(self.source):
            return doc._.get(self.source)
        # A Doc from a file has the values of extensions that nothing has registered here.
        key: Any = ("._.", self.source, None, None)
        return doc.user_data.get(key)

    def _parse_offsets(self, mention: Any, text_length: int) -> Offsets | None:
        if mention is None:
            return None
        if isinstance(mention, Span):
            return (mention.start_char, mention.end_char) if len(mention) else None
        is_pair = _is_sequence(mention) and len(mention) == 2
        if not is_pair or not all(isinstance(offset, Integral) for offset in mention):
            raise ValueError(self._describe_error(f"one mention is {mention!r:.80}"))
        start, end = map(int, mention)
        if not 0 <= start < end <= text_length:
            detail = f"({start}, {end}) is not a span of a text of {text_length} characters"
            raise ValueError(self._describe_error(detail))
        return start, end

    def _describe_error(self, detail: str) -> str:
        return (
            f"external_resolver reads doc._.{self.source} as a list of chains, each a list of "
            f"(start, end) character offsets, but {detail}. Store the chains in that form, or as "
            f"the span groups {self.source}_1, {self.source}_2, ..."
        )


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


def _link_chain(chain: list[int], kinds: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the anaphor and the antecedent of each link. `chain` is in the order of the text."""
    first_positions = {kinds[index]: position for position, index in reversed([*enumerate(chain)])}
    last_positions: dict[int, int] = {}
    for position, index in enumerate(chain):
        earlier_kinds, fallbacks = _ANTECEDENT_KINDS[MentionKind(kinds[index])]
        earlier = [last_positions[kind] for kind in earlier_kinds if kind in last_positions]
        fallback_positions = (
            [first_positions[k] for k in group if k in first_positions] for group in fallbacks
        )
        if earlier:
            yield index, chain[max(earlier)]
        elif positions := next(filter(None, fallback_positions), None):
            yield index, chain[min(positions)]
        last_positions[kinds[index]] = position
