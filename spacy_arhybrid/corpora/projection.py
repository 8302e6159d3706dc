"""Put a system's chains on the gold's tokens, as the official scorers compare word positions."""

from bisect import bisect_right
from dataclasses import replace

from .chains import expand_to_tokens, map_offsets, normalize_chains
from .document import Document, Offsets, SourceLines
from .formats import Format
from .trees import choose_system_heads
from .words import get_sentence_ranges, tokenize_document

_WORD_FORMATS = (Format.CONLL, Format.CONLLU, Format.JSONL_TOKENS)


def project_onto_gold(gold: Document, system: Document, format: Format) -> Document:
    """Return `system`, paired with `gold`, with the gold's tokens, trees, speakers and lines."""
    if gold.tokens is None and format not in _WORD_FORMATS:
        return normalize_chains(system)
    # These are the tokens that `gold` itself is written with.
    gold = tokenize_document(gold)
    system = expand_to_tokens(system, gold.tokens or [])
    heads = choose_system_heads(gold, system, system.annotation.mentions.spans)
    system = replace(
        system.with_tokens(gold),
        annotation=system.annotation.with_heads(heads),
        speakers=gold.speakers or system.speakers,
        escaped_words=gold.escaped_words,
    )
    if format is Format.CONLLU:
        system = _clip_to_sentences(system)
    if isinstance(gold.original, SourceLines) and gold.original.format == format:
        system = replace(
            system,
            original=gold.original,
            genre=gold.genre,
            speakers=gold.speakers,
            complete=gold.complete,
            completeness_stated=gold.completeness_stated,
            completeness_detected=gold.completeness_detected,
        )
    return normalize_chains(system)


def _clip_to_sentences(document: Document) -> Document:
    """Clip each mention to its head's sentence. The CorefUD scorer refuses any that is longer."""
    tokens, sentences = document.tokens or [], get_sentence_ranges(document)
    starts = [tokens[sentence[0]][0] for sentence in sentences]
    clipped: dict[Offsets, Offsets] = {}
    for mention in document.annotation.mentions.spans:
        sentence = sentences[bisect_right(starts, document.heads.get(mention, mention)[0]) - 1]
        span = max(mention[0], tokens[sentence[0]][0]), min(mention[1], tokens[sentence[-1]][1])
        if span != mention:
            clipped[mention] = span
    if not clipped:
        return document
    pieces = {
        mention: parts for mention, parts in document.pieces.items() if mention not in clipped
    }
    result = map_offsets(
        replace(document, pieces=pieces), document.text, lambda span: clipped.get(span, span)
    )
    result.speakers = document.speakers
    for mention in clipped:
        result.add_repair(
            "a mention in several sentences was clipped to its head's, as CorefUD requires",
            f"{document.location}, {document.get_text(mention)!r:.80}",
        )
    return result
