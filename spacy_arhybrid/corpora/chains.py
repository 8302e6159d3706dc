"""Normalize a document's chains, and map its offsets to another text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ..annotation import Mentions
from .document import Document, Offsets
from .limits import check_mention_depth
from .trees import find_tree_heads
from .words import find_token_span


def map_offsets(document: Document, text: str, map_span: Callable[[Offsets], Offsets]) -> Document:
    """Return a copy of `document` with `text`, and with `map_span` applied to every span."""
    annotation, gap = document.annotation, document.gap
    heads = {map_span(mention): map_span(head) for mention, head in document.heads.items()}
    mentions = Mentions.from_spans(list(map(map_span, annotation.mentions.spans)), heads)
    return replace(
        document,
        text=text,
        annotation=replace(annotation, mentions=mentions),
        tokens=document.tokens and [map_span(token) for token in document.tokens],
        entity_types={map_span(mention): name for mention, name in document.entity_types.items()},
        pieces={
            map_span(mention): tuple(map(map_span, pieces))
            for mention, pieces in document.pieces.items()
        },
        speakers={
            span: speaker
            for turn, speaker in document.speakers.items()
            if (span := map_span(turn))[0] < span[1]
        },
        escaped_words={map_span(token): word for token, word in document.escaped_words.items()},
        gap=gap
        and gap._replace(
            pronoun=map_span(gap.pronoun), names=(map_span(gap.names[0]), map_span(gap.names[1]))
        ),
        repairs=list(document.repairs),
    )


def list_cutting_mentions(document: Document, tokens: Sequence[Offsets]) -> list[Offsets]:
    """Return the mentions that start or end inside one of `tokens`."""
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    spans = document.annotation.mentions.spans
    return [span for span in spans if span[0] not in starts or span[1] not in ends]


def expand_to_tokens(document: Document, tokens: Sequence[Offsets]) -> Document:
    """Return the document with each mention that cuts one of `tokens` grown to whole tokens."""
    mentions = list_cutting_mentions(document, tokens)
    if not mentions:
        return document
    expanded = map_offsets(document, document.text, partial(find_token_span, tokens))
    expanded.tokens, expanded.escaped_words = document.tokens, document.escaped_words
    for mention in mentions:
        expanded.add_repair(
            "a mention that cuts one of the gold's tokens covers the whole token",
            f"{document.location}, {document.get_text(mention)!r:.80}",
        )
    return normalize_chains(expanded)


def trim_whitespace(text: str, offsets: Offsets) -> Offsets:
    """Return `offsets` without leading and trailing white space. The result can be empty."""
    start, end = offsets
    span_text = text[start:end]
    start += len(span_text) - len(span_text.lstrip())
    return start, start + len(span_text.strip())


def normalize_chains(
    document: Document, locations: Mapping[Offsets, str] | None = None
) -> Document:
    """Give each mention one chain and no outer white space, and find heads.

    A mention in two chains stays in the first, as in the reference scorer. `locations` gives the
    file and line of mentions, for the record of repairs.
    """
    check_mention_depth(document.annotation.mentions.spans, document.location)
    check_mention_depth(document.speakers, document.location)
    text = document.text
    occurrences = _list_occurrences(document)
    padded = [m for m, _ in occurrences if trim_whitespace(text, m) != m]
    if padded:
        document = map_offsets(document, text, lambda offsets: trim_whitespace(text, offsets))
        for _ in padded:
            document.add_repair("white space at the edge of a mention was left out")
        occurrences = _list_occurrences(document)
    entity_ids: dict[Offsets, int] = {}
    for mention, entity in occurrences:
        if mention[0] == mention[1]:
            document.add_repair("a mention without words was left out")
        elif mention in entity_ids:
            location = (locations or {}).get(mention, document.location)
            document.add_repair(
                "a mention that its chain repeats counts once"
                if entity_ids[mention] == entity
                else "a mention in two chains stays in the first",
                f"{location}, {document.get_text(mention)!r}",
            )
        else:
            entity_ids[mention] = entity
    if len(entity_ids) < len(occurrences):
        chains: dict[int, list[Offsets]] = {}
        for mention, entity in entity_ids.items():
            chains.setdefault(entity, []).append(mention)
        document.set_annotation(
            list(chains.values()), document.links, document.heads, document.split_antecedents
        )
    if document.syntax and (headless := entity_ids.keys() - document.heads.keys()):
        heads = document.heads | find_tree_heads(document, headless, document)
        document.annotation = document.annotation.with_heads(heads)
    return document


def _list_occurrences(document: Document) -> list[tuple[Offsets, int]]:
    """Return each mention with its entity, in the file's order and with any duplicates."""
    annotation = document.annotation
    pairs = zip(annotation.mentions.spans, annotation.entities.tolist(), strict=True)
    return [pair for pair in pairs if pair[1] >= 0]
