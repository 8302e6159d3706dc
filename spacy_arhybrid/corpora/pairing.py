"""Pair a system's documents with the gold's, whatever their order, format and tokens."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from .chains import list_cutting_mentions, map_offsets, normalize_chains
from .document import CorpusError, Document, Offsets, describe_repairs
from .normalization import NormalizedText, remove_whitespace
from .roles import are_chains_identical
from .words import find_token_range, tokenize_document

# Sides with the same number of words in each sentence are the same text up to this share of words.
MAX_DIFFERENT_WORD_SHARE = 0.2

_FIRST_PART = re.compile(r"(?:_0+|_part_0+)$")
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_])[^\W\d_]")
_PLACEHOLDERS = frozenset("_-")
# The corrections to a mention's first and last word for common off-by-one errors.
_WORD_SHIFTS = {"they ended one word earlier": (0, -1), "they were one word earlier": (-1, -1)}
_ENCODING_ADVICE = (
    "If the system's encoding differs from the gold's, specify --system-encoding. "
    "`resolve` writes utf-8."
)


def pair_documents(
    gold: Sequence[Document], system: Sequence[Document], *, allow_unpaired: bool = False
) -> list[tuple[Document, Document]]:
    """Return each gold document with the system's, mapped to the gold's id, text and offsets.

    With `allow_unpaired`, a missing document has no chains and an extra one is ignored, as in
    the reference scorer. Otherwise either is an error.
    """
    system_indices: dict[int, int] = {}

    def pair_by(key: Callable[[Document], Hashable]) -> None:
        unpaired: dict[Hashable, deque[int]] = {}
        paired = set(system_indices.values())
        for row, document in enumerate(system):
            if row not in paired:
                unpaired.setdefault(key(document), deque()).append(row)
        for row, document in enumerate(gold):
            if row not in system_indices and (candidates := unpaired.get(key(document))):
                system_indices[row] = candidates.popleft()

    pair_by(lambda document: (document.id, remove_whitespace(document.text)))
    pair_by(lambda document: remove_whitespace(document.text))
    pair_by(lambda document: document.id)
    pair_by(lambda document: _FIRST_PART.sub("", document.id))
    pair_by(lambda document: NormalizedText(document.text, loose=True).characters)
    if len(gold) == len(system) == 1:
        system_indices[0] = 0

    missing = [document for row, document in enumerate(gold) if row not in system_indices]
    paired = set(system_indices.values())
    extra = [document for row, document in enumerate(system) if row not in paired]
    if (missing or extra) and not (allow_unpaired and system_indices):
        raise CorpusError(_describe_unpaired(missing, extra, has_pairs=bool(system_indices)))
    pairs = []
    for row, key in enumerate(gold):
        if row in system_indices:
            response = _align_to_gold(system[system_indices[row]], key)
        else:
            response = Document(key.id, key.text, gap_answers=(None, None) if key.gap else None)
            response.add_repair("a document that the system lacks has no chains", key.location)
        response = replace(response, id=key.id, part=key.part, repairs=list(response.repairs))
        response.gap = key.gap
        pairs.append((key, response))
    for document in extra:
        pairs[0][1].add_repair("a document that the gold lacks was ignored", document.location)
    return pairs


def pairing_notes(pairs: Sequence[tuple[Document, Document]]) -> list[str]:
    """Return the repairs to both sides, and any sign of why the scores are zero or too low."""
    notes = describe_repairs(document for pair in pairs for document in pair)
    if not any(gold.clusters or gold.gap for gold, _ in pairs):
        notes.append("The gold has no mentions, so every score is 0.")
    elif not any(system.clusters or system.gap_answers for _, system in pairs):
        notes.append("The system's output has no mentions, so every score is 0.")
    elif not any(gold.gap or set(gold.mentions) & set(system.mentions) for gold, system in pairs):
        notes.append(
            "No mention of the system's has the edges of a gold mention. Check that character "
            "offsets leave out their end, and that word positions include it."
        )
    elif offset_note := _describe_shifted_mentions(pairs):
        notes.append(offset_note)
    elif are_chains_identical(pairs) and all(
        system.chain_source and not system.chain_source.is_prediction for _, system in pairs
    ):
        notes.append("The system's chains are identical to the gold's. Check that it is no copy.")
    elif misaligned := [text for pair in pairs for text in _find_misaligned_mentions(*pair)]:
        notes.append(
            f"Unmatched mentions that cut a word: {len(misaligned)}, such as {misaligned[0]}. "
            "Check that the offsets count the characters of this text, and exclude their end."
        )
    cutting = [
        f"{system.get_text(mention)!r:.80} in {system.location}"
        for gold, system in pairs
        if gold.tokens is not None
        for mention in list_cutting_mentions(system, tokenize_document(gold).tokens or [])
    ]
    if cutting:
        notes.append(
            f"Mentions that cut one of the gold's tokens: {len(cutting)}, such as {cutting[0]}. "
            "Each is scored as its whole tokens."
        )
    return notes


def _describe_shifted_mentions(pairs: Sequence[tuple[Document, Document]]) -> str | None:
    """Return a note if most of the system's mentions match only when shifted by one word."""
    mention_count = exact_count = 0
    shifted_counts: Counter[str] = Counter()
    for gold, system in pairs:
        if not (tokens := system.tokens):
            continue
        gold_mentions = set(gold.mentions)
        for mention in system.mentions:
            mention_count += 1
            if mention in gold_mentions:
                exact_count += 1
                continue
            indices = find_token_range(tokens, mention)
            for cause, (start_shift, end_shift) in _WORD_SHIFTS.items():
                first, last = indices.start + start_shift, indices.stop - 1 + end_shift
                if 0 <= first <= last and (tokens[first][0], tokens[last][1]) in gold_mentions:
                    shifted_counts[cause] += 1
    for cause, count in shifted_counts.most_common(1):
        if 2 * count > mention_count:
            return (
                f"Of the system's {mention_count} mentions, {exact_count} match the gold, and "
                f"{count} would if {cause}. Word positions must count from 0 and include their end."
            )
    return None


def _find_misaligned_mentions(gold: Document, system: Document) -> list[str]:
    """Describe unmatched mentions that end inside a word, in documents without tokens."""
    shared = set(gold.mentions) & set(system.mentions)
    return [
        f"{side.get_text(mention)!r} in {side.location}"
        for side in (gold, system)
        if side.tokens is None
        for mention in side.mentions
        if mention not in shared and any(_BETWEEN_LETTERS.match(side.text, i) for i in mention)
    ]


def _describe_unpaired(missing: list[Document], extra: list[Document], has_pairs: bool) -> str:
    lines = ["The documents do not pair up, by id or by text."]
    for documents, side in ((missing, "the system's output"), (extra, "the gold")):
        if documents:
            lines.append(f"Not in {side} ({len(documents)}):")
            lines += [f"  {document.location}" for document in documents[:5]]
            lines += ["  ..."] * (len(documents) > 5)
    if missing and extra and not all(document.text.isascii() for document in extra):
        lines.append(_ENCODING_ADVICE)
    if has_pairs:
        lines.append("To count missing documents as empty and ignore extra ones: --allow-unpaired.")
    return "\n".join(lines)


def _align_to_gold(system: Document, gold: Document) -> Document:
    if system.text == gold.text:
        return system
    gold_text, system_text = NormalizedText(gold.text), NormalizedText(system.text)
    if gold_text.characters == system_text.characters:
        return map_offsets(system, gold.text, partial(system_text.map_span_to, gold_text))
    gold_text, system_text = (NormalizedText(side.text, loose=True) for side in (gold, system))
    if gold_text.characters == system_text.characters:
        system = map_offsets(system, gold.text, partial(system_text.map_span_to, gold_text))
        if any(token[0] < before[1] for before, token in pairwise(system.tokens or ())):
            # Two of its words are one character of the gold's, as "-" and "-" are of a dash.
            system = replace(system, tokens=None, sentence_starts=None, syntax=None)
        system.add_repair(
            "a text with other letter case, quotes, dashes or brackets was taken as the gold's"
        )
        return normalize_chains(system)
    if aligned := _align_by_word_index(system, gold):
        return aligned
    character_pairs = zip(gold_text.characters, system_text.characters, strict=False)
    prefix_length = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], character_pairs))
    gold_context = _quote_context(gold, gold_text, prefix_length)
    system_context = _quote_context(system, system_text, prefix_length)
    message = f"The texts differ.\n  {gold_context}\n  {system_context}"
    raise CorpusError(message if message.isascii() else f"{message}\n{_ENCODING_ADVICE}")


def _quote_context(document: Document, normalized: NormalizedText, index: int) -> str:
    text = document.text
    if index >= len(normalized.characters):
        return f"{document.location}, ends after {text[-40:]!r}"
    start = normalized.get_start(index)
    return f"{document.location}, at character {start}: {text[max(start - 20, 0) : start + 30]!r}"


def _align_by_word_index(system: Document, gold: Document) -> Document | None:
    """Pair words by position, as the reference scorer does, if the sides look like one text."""
    system_tokens, gold_tokens = system.tokens, gold.tokens
    if not system_tokens or not gold_tokens or len(system_tokens) != len(gold_tokens):
        return None
    system_words = list(map(system.get_text, system_tokens))
    gold_words = list(map(gold.get_text, gold_tokens))
    different = [row for row, word in enumerate(gold_words) if word != system_words[row]]
    starts = system.sentence_starts, gold.sentence_starts
    same_sentences = None in starts or starts[0] == starts[1]
    if _PLACEHOLDERS.issuperset(gold_words) or _PLACEHOLDERS.issuperset(system_words):
        description = "a document without words was paired by word position"
        location = system.location
    elif same_sentences and len(different) <= MAX_DIFFERENT_WORD_SHARE * len(gold_words):
        row = different[0]
        description = "a document with some other words than the gold's was paired by word position"
        location = (
            f"{system.location}, word {row + 1}: {system_words[row]!r} for {gold_words[row]!r} "
            f"({len(different)} of {len(gold_words)} differ)"
        )
    else:
        return None

    def map_span(offsets: Offsets) -> Offsets:
        rows = find_token_range(system_tokens, offsets)
        return (gold_tokens[rows[0]][0], gold_tokens[rows[-1]][1]) if rows else (0, 0)

    system = normalize_chains(map_offsets(system, gold.text, map_span))
    system.add_repair(description, location)
    return system
