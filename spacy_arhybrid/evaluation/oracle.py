"""Barbu's pre-processing experiment: rerun each resolver with parts of the parse corrected.

Both parses are on the gold's tokens, so their tables have the same token rows and columns can be
swapped. The corrections come from the gold trees; gold chains reach only the scoring.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Span

from ..analysis import PronounCounts, Rate, Table
from ..analysis.gold import GoldIndex
from ..analysis.outcomes import evaluate_pronouns
from ..analysis.table import Cell
from ..annotation import Annotation
from ..arrays import Ints
from ..corpora import CorpusError, Document, LinkRow, to_doc
from ..discourse import Discourse, Function, Kind
from ..discourse.mentions import ParsedMentions
from ..resolvers import Resolver
from ..resolvers.classic.mitkov import Mitkov
from ..selection.presets import CLASSIC
from .presets import Evaluation
from .runner import parse_without_resolvers

METHODS = (*CLASSIC, "ranker_resolver")
_FUNCTION_COLUMNS = ("function", "is_possessive", "is_existential")
_ATTACHMENT_COLUMNS = ("governor", "preposition", "clause", "is_adjunct")


def require_trees(gold: Sequence[Document]) -> None:
    for document in gold:
        if document.syntax is None:
            raise CorpusError(
                f"{document.location} has no dependency trees, which --oracle needs. Give CoNLL-U "
                "whose HEAD and DEPREL columns are filled in, as GUM's are."
            )


def run_oracle(
    gold: Sequence[Document],
    nlp: Language,
    resolvers: Mapping[str, Resolver],
    cache: Path | None = None,
) -> Evaluation:
    """Return each resolver's success on each kind of input, and the size of the candidate sets."""
    corrected = [to_doc(document, nlp.vocab, syntax=True) for document in gold]
    # The parser finds the sentences itself, as it would in raw text.
    unsegmented = [replace(document, sentence_starts=None) for document in gold]
    docs, notes = parse_without_resolvers(unsegmented, nlp, cache, own_tokens=True)
    for doc, corrected_doc in zip(docs, corrected, strict=True):
        corrected_doc.ents = [
            Span(corrected_doc, entity.start, entity.end, entity.label) for entity in doc.ents
        ]
    parsed, gold_table = Discourse.from_docs(docs), Discourse.from_docs(corrected)
    gold_indexes = [GoldIndex(document) for document in gold]
    counts = {
        label: {
            name: _count_pronouns(gold_indexes, table, r.resolve(table))
            for name, r in resolvers.items()
        }
        for label, table in apply_corrections(parsed, gold_table)
    }
    tables = [
        Table(
            measure,
            f"{title} on corrected input (Barbu's Table 3)",
            ["input", *resolvers],
            [[label, *(c.get_rate(measure) for c in by.values())] for label, by in counts.items()],
        )
        for measure, title in (("success", "Success"), ("entity", "Entity accuracy"))
    ]
    scores = {
        name: {label: by[name].scores() for label, by in counts.items()} for name in resolvers
    }
    return Evaluation([*tables, _build_candidate_table(parsed, gold_table)], scores, notes)


def apply_corrections(parsed: Discourse, gold_table: Discourse) -> Iterator[tuple[str, Discourse]]:
    """Yield the parser's table, that table with each correction, and the gold trees' table."""
    parsed_mentions, gold_mentions, tokens = parsed.mentions, gold_table.mentions, parsed.tokens
    in_gold = _find_counterparts(parsed_mentions, gold_mentions, len(tokens))
    in_parse = _find_counterparts(gold_mentions, parsed_mentions, len(tokens))
    # A noun phrase that the parser lacks has no function, and attaches to its head word's parent.
    parent = tokens.head[gold_mentions.head]
    unattached = replace(
        gold_mentions,
        sentence=tokens.sentence[gold_mentions.position],
        function=np.full(len(gold_mentions), Function.OTHER),
        is_existential=np.zeros(len(gold_mentions), dtype=bool),
        governor=np.where(parent == gold_mentions.head, -1, parent),
        preposition=np.full(len(gold_mentions), -1),
        clause=tokens.clause[parent],
        is_adjunct=np.zeros(len(gold_mentions), dtype=bool),
    )
    yield "initial results", parsed
    for label, mentions in {
        "noun phrases": _copy_columns(
            unattached, parsed_mentions, in_parse, _FUNCTION_COLUMNS + _ATTACHMENT_COLUMNS
        ),
        "syntactic functions": _copy_columns(
            parsed_mentions, gold_mentions, in_gold, _FUNCTION_COLUMNS
        ),
        "verb attachment": _copy_columns(
            parsed_mentions, gold_mentions, in_gold, _ATTACHMENT_COLUMNS
        ),
    }.items():
        yield label, Discourse(parsed.docs, tokens, mentions)
    yield "everything", gold_table


def _find_counterparts(mentions: ParsedMentions, others: ParsedMentions, token_count: int) -> Ints:
    """Return each mention's row in `others` by head, or -1. Coordinations match separately."""
    rows = np.full((token_count, 2), -1)
    is_coordination, is_other_coordination = (
        (table.kind == Kind.COORDINATION).astype(np.intp) for table in (mentions, others)
    )
    rows[others.head, is_other_coordination] = others.rows
    return rows[mentions.head, is_coordination]


def _copy_columns(
    mentions: ParsedMentions, source: ParsedMentions, rows: Ints, names: Sequence[str]
) -> ParsedMentions:
    """Return the mentions, with the named columns taken from their counterparts in `source`."""
    paired = rows >= 0
    columns = {name: getattr(mentions, name).copy() for name in names}
    for name, column in columns.items():
        column[paired] = getattr(source, name)[rows[paired]]
    return replace(mentions, **columns)


def _count_pronouns(
    gold_indexes: Sequence[GoldIndex], table: Discourse, annotation: Annotation
) -> PronounCounts:
    mentions = table.mentions
    spans = annotation.mentions.spans
    links: list[list[LinkRow]] = [[] for _ in gold_indexes]
    pairs = annotation.links.take(annotation.links.is_coreferent)
    for anaphor, antecedent in zip(pairs.anaphor, pairs.antecedent, strict=True):
        links[mentions.doc[anaphor]].append(LinkRow(spans[anaphor], spans[antecedent]))
    return PronounCounts.from_outcomes(
        outcome
        for gold, doc_links in zip(gold_indexes, links, strict=True)
        for outcome in evaluate_pronouns(
            gold, Document("", gold.text, Annotation.from_offsets(links=doc_links))
        )
    )


def _build_candidate_table(parsed: Discourse, gold_table: Discourse) -> Table:
    """Return how much the parser enlarges the search space."""
    tables = parsed, gold_table
    sizes = {
        "noun phrases": [len(table.mentions) for table in tables],
        "candidates of Mitkov's method": [len(Mitkov().find_admitted_pairs(t)) for t in tables],
    }
    rows: list[list[Cell]] = [
        [label, size, gold_size, Rate(size / gold_size - 1 if gold_size else None)]
        for label, (size, gold_size) in sizes.items()
    ]
    extra, missed = (
        (_find_counterparts(one.mentions, other.mentions, len(one.tokens)) < 0).sum()
        for one, other in (tables, tables[::-1])
    )
    note = f"By their heads, the parser adds {extra} noun phrases and misses {missed}."
    columns = ["", "parser", "gold trees", "% more"]
    return Table("candidates", "The search space", columns, rows, note)
