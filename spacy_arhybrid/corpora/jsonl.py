"""JSON Lines, a document on each line, in character offsets or in neural systems' token form."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, compress
from typing import Any

from .chains import normalize_chains
from .document import DISPLACED_PREFIX, CorpusError, Document, Offsets
from .escapes import escape_token, join_escaped_words
from .json_keys import choose_chain_key, is_chain_list
from .limits import build_json_depth_error, check_json_depth
from .records import RECORD_KEYS, JsonRecord, RecordReader, get_links_key, to_record
from .speakers import group_turns, list_token_speakers
from .systems import MAVERICK_KEY, convert_record, convert_stanza_document, is_stanza_document
from .words import find_token_range, get_sentence_ranges, tokenize_document

_NEXT_VALUE = re.compile(r"\S")
_WORD_LAYOUT_KEYS = frozenset(("sentences", "tokens", "subtoken_map", "sentence_map"))
_WORD_PIECE_MARK = re.compile(r"^(?:##|[▁Ġ])(?=.)")
_SPECIAL_TOKENS = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"))


def read(
    content: str, file: str, *, system: bool = False, key: str | None = None
) -> list[Document]:
    """Read the chains under `key`, or under the one that `choose_chain_key` selects."""
    records = [
        (location, convert_record(record, location))
        for location, record in read_records(content, file)
    ]
    source = choose_chain_key([record for _, record in records], file, system=system, key=key)
    documents = []
    for location, record in records:
        if source.is_prediction and record.get(source.name) is None:
            error = f'{location}: there is no "{source.name}", or it is null.'
            documents.append(Document("", "", error=error))
            continue
        if source.name not in record:
            raise CorpusError(
                f'{location}: there is no "{source.name}", only {", ".join(record) or "{}"}.'
            )
        document = normalize_chains(_decode_record(record, source.name, location))
        document.original, document.chain_source = record, source
        documents.append(document)
    return documents


def _decode_record(record: dict[str, Any], key: str, location: str) -> Document:
    reader = RecordReader(record, location)
    if _has_word_layout(record):
        return _decode_token_record(reader, key)
    if "text" in record:
        return reader.read_document(key)
    raise CorpusError(
        f'{location}: a document needs "text" (for mentions in character offsets) or '
        '"sentences" (lists of words, for mentions in word positions).'
    )


def read_records(content: str, file: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object with its location. Indented objects and one array are accepted too."""
    decoder = json.JSONDecoder()
    line, value_start, position = 1, 0, 0
    while start := _NEXT_VALUE.search(content, position):
        line += content.count("\n", value_start, start.start())
        value_start = start.start()
        try:
            value, position = decoder.raw_decode(content, value_start)
        except json.JSONDecodeError as error:
            raise CorpusError(
                f"{file}:{line}: this is not valid JSON: {error.msg} "
                f"(line {error.lineno}, column {error.colno})."
            ) from error
        except RecursionError as error:
            raise build_json_depth_error(f"{file}:{line}") from error
        except ValueError as error:
            raise CorpusError(f"{file}:{line}: a JSON number has too many digits.") from error
        check_json_depth(value, f"{file}:{line}")
        is_array = isinstance(value, list) and not is_stanza_document(value)
        for number, record in enumerate(value if is_array else [value], 1):
            location = f"{file}:{line}, item {number}" if is_array else f"{file}:{line}"
            if is_stanza_document(record):
                yield location, convert_stanza_document(record, location)
            elif isinstance(record, dict):
                yield location, record
            else:
                raise CorpusError(f"{location}: expected a JSON object for each document.")


def _has_word_layout(record: dict[str, Any]) -> bool:
    if "text" not in record:
        return "sentences" in record or "tokens" in record
    sentence_list = record.get("sentences")
    return isinstance(sentence_list, list) and all(
        isinstance(sentence, list) and all(isinstance(word, str) for word in sentence)
        for sentence in sentence_list or [None]
    )


def _decode_token_record(reader: RecordReader, key: str) -> Document:
    record = reader.record
    words_key = "sentences" if "sentences" in record else "tokens"
    segments = reader.read_list("sentences") if "sentences" in record else [record["tokens"]]
    segments = [reader.parse_list(words_key, segment) for segment in segments]
    pieces = [reader.check_type(words_key, piece, str) for segment in segments for piece in segment]
    sentence_indices = [number for number, segment in enumerate(segments) for _ in segment]
    word_indices = list(range(len(pieces)))
    if record.get("subtoken_map") is not None:
        # The "sentences" are an encoder's segments of word pieces.
        word_indices = reader.parse_list("subtoken_map", record["subtoken_map"], len(pieces))
        sentence_indices = reader.parse_list(
            "sentence_map", record.get("sentence_map", sentence_indices), len(pieces)
        )
        pieces = [
            "" if piece in _SPECIAL_TOKENS else _WORD_PIECE_MARK.sub("", piece) for piece in pieces
        ]
    words: list[str] = []
    starts: list[int] = []
    is_word_start = [False] * len(pieces)
    previous = None
    for row, piece in enumerate(map(str.strip, pieces)):
        if not piece:
            continue
        if previous is None or word_indices[row] != word_indices[previous]:
            if previous is None or sentence_indices[row] != sentence_indices[previous]:
                starts.append(len(words))
            words.append("")
            is_word_start[row] = True
        words[-1] += piece
        previous = row
    text, tokens, escaped_words = join_escaped_words(words)
    word_counts = list(accumulate(is_word_start))

    def read_mention(mention: object) -> Offsets:
        first, last = reader.parse_pair(key, mention)
        if not 0 <= first <= last < len(pieces):
            expected = f"a first and a last word among the {len(pieces)} of the document, from 0"
            raise reader.build_error(key, expected, mention)
        start, end = word_counts[first] - bool(pieces[first].strip()), word_counts[last]
        return (tokens[start][0], tokens[end - 1][1]) if start < end else (0, 0)

    document = reader.read_header(text)
    document.tokens, document.escaped_words = tokens, escaped_words
    document.sentence_starts = starts if "sentences" in record else None
    if labels := _read_piece_speakers(record, len(pieces)):
        document.speakers = group_turns(tokens, list(compress(labels, is_word_start)))
    document.set_annotation([list(map(read_mention, c)) for c in reader.read_chains(key, document)])
    return document


def _read_piece_speakers(record: JsonRecord, piece_count: int) -> list[str] | None:
    """Return "speakers" as a flat list, or None unless it has a label for each word or piece."""
    value = record.get("speakers")
    if not isinstance(value, list):
        return None
    labels = [label for item in value for label in (item if isinstance(item, list) else [item])]
    if len(labels) != piece_count:
        return None
    return ["" if label is None else str(label) for label in labels]


def write(documents: Iterable[Document]) -> Iterator[str]:
    return (format_json_line(_merge_with_original(document, to_record)) for document in documents)


def write_tokens(documents: Iterable[Document]) -> Iterator[str]:
    for document in map(tokenize_document, documents):
        yield format_json_line(_merge_with_original(document, _to_token_record))


def _to_token_record(document: Document) -> dict[str, Any]:
    tokens = document.tokens or []
    words = [
        [escape_token(document, tokens[i]) for i in rows] for rows in get_sentence_ranges(document)
    ]
    spans = (
        [find_token_range(tokens, mention) for mention in chain] for chain in document.clusters
    )
    record: dict[str, Any] = {
        "doc_key": document.id,
        "sentences": words,
        "clusters": [[(rows[0], rows[-1]) for rows in chain if rows] for chain in spans],
    }
    if document.speakers:
        labels = list_token_speakers(document)
        record["speakers"] = [labels[s.start : s.stop] for s in get_sentence_ranges(document)]
    if document.genre:
        record["genre"] = document.genre
    if document.completeness_stated or not document.complete:
        record["complete"] = document.complete
    if document.completeness_detected:
        record["completeness_detected"] = True
    return record


def _merge_with_original(
    document: Document, encode: Callable[[Document], dict[str, Any]]
) -> dict[str, Any]:
    """Return `encode(document)` with the other keys of the record that it was read from."""
    record = encode(document)
    if not isinstance(document.original, dict) or document.chain_source is None:
        return record
    original = _copy_to_default_key(document.original, document.chain_source.name)
    baseline = _decode_record(original, "clusters", document.source)
    is_same_text, has_words = baseline.text == document.text, "sentences" in record
    if is_same_text and _has_word_layout(original) == has_words:
        # An unchanged field keeps its original value, with its nested keys and its order.
        expected = encode(baseline)
        if baseline.repairs:  # The original has an empty chain.
            del expected["clusters"]
        changed = {key: value for key, value in record.items() if expected.get(key) != value}
        if not (has_words and changed.keys() & {"sentences", "clusters"}):
            removed_keys = expected.keys() - record.keys()
            return {k: v for k, v in (original | changed).items() if k not in removed_keys}
    # The offsets now count in other units or in another text, so no chains or links pass as is.
    replaced_keys = RECORD_KEYS | (
        _WORD_LAYOUT_KEYS if has_words or _has_word_layout(original) else set()
    )
    if baseline.speakers and _has_word_layout(original):
        replaced_keys |= {"speakers"}
    chain_keys = [
        key
        for key, value in original.items()
        if key.endswith(("clusters", MAVERICK_KEY)) and is_chain_list(value)
    ]
    skipped_keys = {*replaced_keys, *chain_keys, *map(get_links_key, chain_keys), "doc_key"}
    for key in chain_keys:
        if is_same_text and key not in record:
            annotation = _decode_record(original, key, document.source).annotation
            record[key] = encode(replace(document, annotation=annotation))["clusters"]
    return record | {key: value for key, value in original.items() if key not in skipped_keys}


def _copy_to_default_key(original: dict[str, Any], key: str) -> dict[str, Any]:
    """Return the record with the chains and links of `key` as "clusters" and "links" too."""
    record = dict(original)
    for target, source in (("clusters", key), ("links", get_links_key(key))):
        if target in original and original[target] != original.get(source):
            displaced_key = DISPLACED_PREFIX + target
            while displaced_key in record:
                displaced_key = DISPLACED_PREFIX + displaced_key
            record[displaced_key] = record.pop(target)
        if source in original:
            record[target] = original[source]
    if key != "clusters" and "split_antecedents" in record:
        record[DISPLACED_PREFIX + "split_antecedents"] = record.pop("split_antecedents")
    return record


# JSON allows these in a string, but many readers split lines at the first three, and UTF-8 cannot
# encode a lone surrogate.
_ESCAPED_CHARACTERS = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def format_json_line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _ESCAPED_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"
