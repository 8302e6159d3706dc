"""The outputs of other coreference systems, converted to the layouts that the readers know."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from spacy.tokens import Doc

from .brackets import BracketReader
from .document import CorpusError, Offsets
from .records import RecordReader, is_offset_pair

MAVERICK_KEY = "clusters_token_offsets"
WL_COREF_KEY = "span_clusters"
# The Doc extension of coreferee, and the key of its serialized value.
COREFEREE_EXTENSION = "coref_chains"
_COREFEREE_KEY = "__coreferee_chain_holder__"


def convert_record(record: dict[str, Any], location: str) -> dict[str, Any]:
    """Return a record of fastcoref, Maverick or wl-coref in word positions; others unchanged."""
    if "cased_words" in record:
        return _convert_wl_coref(record, location)
    if MAVERICK_KEY in record and "tokens" in record:
        # Its character offsets drift wherever sentences are not separated by one character.
        return _remove_keys(record, "text", "clusters_char_offsets")
    if isinstance(record.get("text"), list) and "sentences" not in record:
        # fastcoref with `is_split_into_words`.
        return _remove_keys(_make_ends_inclusive(record), "text") | {"tokens": record["text"]}
    return record


def _remove_keys(record: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in keys}


def _make_ends_inclusive(record: dict[str, Any]) -> dict[str, Any]:
    """Return `record` with each mention's last word in place of the word after it."""

    def convert_chain(chain: Any) -> Any:
        if not isinstance(chain, list):
            return chain
        return [[m[0], int(m[1]) - 1] if is_offset_pair(m) else m for m in chain]

    return record | {
        key: list(map(convert_chain, value))
        for key, value in record.items()
        if key.endswith("clusters") and isinstance(value, list)
    }


def _convert_wl_coref(record: dict[str, Any], location: str) -> dict[str, Any]:
    reader = RecordReader(record, location)
    words = reader.read_list("cased_words")
    sentence_ids = reader.parse_list("sent_id", record.get("sent_id", [0] * len(words)), len(words))
    runs = groupby(zip(sentence_ids, words, strict=True), key=lambda pair: pair[0])
    converted = _remove_keys(_make_ends_inclusive(record), "cased_words", "sent_id", "speaker")
    converted["sentences"] = [[word for _, word in run] for _, run in runs]
    if "speaker" in record:
        converted["speakers"] = record["speaker"]
    return converted


def is_stanza_document(value: object) -> bool:
    """Return whether `value` is like Stanza's `Document.to_dict()`: sentences of word objects."""
    if not (isinstance(value, list) and value and isinstance(value[0], list) and value[0]):
        return False
    return isinstance(value[0][0], dict) and value[0][0].keys() >= {"id", "text"}


def convert_stanza_document(sentences: list[Any], location: str) -> dict[str, Any]:
    """Return the record, in word positions, of a value that `is_stanza_document` accepts."""
    reader = RecordReader({}, location)
    brackets = BracketReader(location)
    texts: list[list[Any]] = []
    word_index = 0
    for sentence_number, sentence in enumerate(sentences, 1):
        texts.append([])
        for item in reader.parse_list("sentences", sentence):
            word = reader.check_type("sentences", item, dict)
            # A multi-word token and an empty node have a pair as their id.
            if isinstance(word.get("id"), list):
                continue
            labels = []
            for value in reader.parse_list("coref_chains", word.get("coref_chains", [])):
                attachment = reader.check_type("coref_chains", value, dict)
                chain = reader.check_type("index", attachment.get("index"), int)
                labels.append((str(chain), "is_start" in attachment, "is_end" in attachment))
            brackets.read(format_stanza_brackets(labels), word_index, sentence_number)
            texts[-1].append(word.get("text"))
            word_index += 1
    chains: dict[str, list[list[int]]] = {}
    for pair in brackets.finish():
        chains.setdefault(pair.chain, []).append([pair.first, pair.last])
    return {"sentences": texts, "clusters": list(chains.values())}


def format_stanza_brackets(labels: Sequence[tuple[str, bool, bool]]) -> str:
    """Return brackets for a word's labels: a chain, and whether a mention starts and ends there."""
    # Closing brackets come first, as one mention of a chain can end where the next starts.
    closing = [f"{chain})" for chain, is_start, is_end in labels if is_end and not is_start]
    opening = [f"({chain}" + ")" * is_end for chain, is_start, is_end in labels if is_start]
    return "|".join([*closing, *opening])


def is_coreferee_value(value: Any) -> bool:
    """Return whether `value` is coreferee's `ChainHolder`, as an object or serialized."""
    if isinstance(value, Mapping):
        return _COREFEREE_KEY in value
    return type(value).__name__ == "ChainHolder"


def convert_coreferee_chains(value: Any, doc: Doc) -> list[list[Offsets]]:
    """Return coreferee's chains on `doc` in character offsets.

    A mention is a head token, or the heads of a coordination, from the first to the last.
    """
    try:
        if isinstance(value, Mapping):
            chains = [[indices for indices, _ in chain] for chain, _ in value[_COREFEREE_KEY]]
        else:
            chains = [[mention.token_indexes for mention in chain] for chain in value]
        bounds = [[(doc[min(m)], doc[max(m)]) for m in chain] for chain in chains]
    except (IndexError, TypeError, ValueError) as error:
        raise CorpusError(
            f"coreferee's chains do not fit the Doc's {len(doc)} tokens ({error}). Run "
            "coreferee after any component that merges tokens."
        ) from error
    return [[(first.idx, last.idx + len(last)) for first, last in chain] for chain in bounds]
