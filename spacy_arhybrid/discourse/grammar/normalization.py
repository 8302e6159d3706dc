"""Converts a Doc to the form that this package reads, and keeps its character offsets.

It undoes `merge_entities` and `merge_noun_chunks`, and supplies Penn tags where a Doc has only
universal ones.
"""

import re

import numpy as np
from spacy.lang.en import English
from spacy.tokens import Doc, Token
from spacy.vocab import create_vocab

from ...annotation.text import get_text
from ...pronouns import PERSONAL_FORMS
from ..words import POSSESSIVE_MARKS
from .phrases import is_person_noun, is_proper
from .token_table import (
    Column,
    Iob,
    build_doc,
    get_heads,
    get_token_offsets,
    read_table,
    set_heads,
    set_labels,
)

_MERGED = re.compile(r"\S\s|\s\S|[xX]{2}['’]x$")
_PIECE = re.compile(
    r"""(?x) (
        ['’][sS]\b | [][()"“”‘’',;] | [^][()"“”‘’',;\s]+ (?: (?:['’](?![sS]\b)|,(?=\d)) \w+ )* | \s+
    ) (\ ?)"""
)
_DETERMINERS = frozenset(
    "a an the this that these those each every no some any all both another either neither".split()
)
_PENN_TAGS = [
    *[("NOUN", "Number=Plur", "NNS"), ("NOUN", "", "NN")],
    *[("PROPN", "Number=Plur", "NNPS"), ("PROPN", "", "NNP")],
    *[("PRON", "Poss=Yes", "PRP$"), ("PRON", "", "PRP")],
    *[("VERB", "VerbForm=Part Tense=Past", "VBN"), ("VERB", "VerbForm=Part", "VBG")],
    *[("VERB", "VerbForm=Ger", "VBG"), ("VERB", "VerbForm=Inf", "VB")],
    *[("VERB", "Tense=Past", "VBD"), ("VERB", "Number=Sing Person=3", "VBZ")],
    *[("VERB", "Tense=Pres", "VBP"), ("VERB", "VerbForm=Fin", "MD")],
    *[("DET", "", "DT"), ("NUM", "", "CD"), ("ADJ", "", "JJ"), ("ADV", "", "RB")],
    *[("PART", "", "RB"), ("ADP", "", "IN"), ("CCONJ", "", "CC"), ("INTJ", "", "UH")],
]


def get_unmerged_doc(doc: Doc) -> Doc:
    """Return `doc` or, if it has merged tokens, a split copy that shares its user data.

    A merged "Marta Lopez" would otherwise be an unknown name, and "her badge" hold no pronoun.
    The copy shares the span groups of `doc`, so only their character offsets apply to it.
    """
    if doc.lang_ != "en" or not any(" " in shape.strip() for shape in _get_shapes(doc)):
        return doc
    if not (doc.has_annotation("TAG") and doc.has_annotation("DEP")):
        return doc
    words = normalize_doc(doc)
    words.user_data, words.spans.data = doc.user_data, doc.spans.data
    return words


def normalize_doc(doc: Doc) -> Doc:
    """Return the text of `doc` with one word to a token, and Penn tags: usually `doc` itself.

    A merged token keeps only its head's annotation, so its other words are labelled by their form.
    """
    if not doc.lang_:
        # A DocBin that was read into a bare `Vocab()` has words without case or shape.
        doc = _copy_with_new_vocab(doc)
    pieces_by_index, is_tagged = _find_merged_tokens(doc), doc.has_annotation("TAG")
    if not len(doc) or (is_tagged and not pieces_by_index):
        return doc
    source_table = read_table(doc)
    if not is_tagged:
        source_table[:, Column.TAG] = [doc.vocab.strings.add(_infer_penn_tag(t)) for t in doc]
    counts = np.ones(len(doc), np.intp)
    counts[list(pieces_by_index)] = list(map(len, pieces_by_index.values()))
    table = source_table.repeat(counts, axis=0)
    starts, ends = get_token_offsets(doc).repeat(counts, axis=1)
    # The row of each old token's head word, and the old token that each row depends on.
    head_rows, governors = counts.cumsum() - counts, get_heads(source_table).repeat(counts)
    for index, pieces in pieces_by_index.items():
        token, first_row = doc[index], head_rows[index]
        head = _find_head_index([piece[1] for piece in pieces])
        head_rows[index] += head
        for i, piece in enumerate(pieces):
            row = int(first_row) + i
            starts[row], ends[row] = token.idx + piece.start(1), token.idx + piece.end(1)
            if i and token.ent_type:
                table[row, Column.ENT_IOB] = Iob.INSIDE
            if i != head:
                governors[row] = index
                labels = _guess_annotation(piece[1], token, after_head=i > head, first=i == 0)
                set_labels(table, row, doc, labels)
    set_heads(table, head_rows[governors])
    return build_doc(doc, get_text(doc), starts, ends, table)


def _find_merged_tokens(doc: Doc) -> dict[int, list[re.Match[str]]]:
    """Return the words of each token that has several, by the token's index."""
    shapes = [doc.vocab.strings[shape] for shape in _get_shapes(doc) if _MERGED.search(shape)]
    if not shapes:
        return {}
    indices = np.isin(doc.to_array("SHAPE"), np.array(shapes, np.uint64)).nonzero()[0].tolist()
    pieces_by_index = {index: list(_PIECE.finditer(doc[index].text)) for index in indices}
    return {index: pieces for index, pieces in pieces_by_index.items() if len(pieces) > 1}


def _get_shapes(doc: Doc) -> list[str]:
    """Return the distinct `Token.shape_` values: few, and they keep spaces and marks."""
    return [doc.vocab.strings[shape] for shape in set(doc.to_array("SHAPE").tolist())]


def _copy_with_new_vocab(doc: Doc) -> Doc:
    serialized = doc.to_bytes(exclude=["tensor", "user_data"])
    return Doc(create_vocab("en", English.Defaults)).from_bytes(serialized)


def _infer_penn_tag(token: Token) -> str:
    """Return the Penn tag closest to the part of speech and morphology of `token`."""
    features = set(token.morph)
    for pos, needed, tag in _PENN_TAGS:
        if pos == token.pos_.replace("AUX", "VERB") and features.issuperset(needed.split()):
            return tag
    return "XX"


def _find_head_index(words: list[str]) -> int:
    """Return the index in `words` of the last word before any "of", bracket or closing mark."""
    head = 0
    for i, word in enumerate(words):
        if i and word == "of":
            break
        if word[0].isalnum() and words[max(i - 1, 0)] != "(":
            head = i
    return head


def _guess_annotation(
    word: str, token: Token, *, after_head: bool, first: bool
) -> tuple[str, str, str]:
    """Return the tag, part of speech and label of `word`, a non-head part of `token`."""
    lower = word.lower()
    if word.isspace():
        return "_SP", "SPACE", "dep"
    if lower in POSSESSIVE_MARKS:
        return "POS", "PART", "case"
    if not word[0].isalnum():
        return ".", "PUNCT", "punct"
    if lower in PERSONAL_FORMS:
        return "PRP$", "PRON", "poss"
    if lower in _DETERMINERS:
        return "DT", "DET", "det"
    dep = "flat" if after_head else "compound"
    if word[0].isupper() and (is_proper(token) or not (first and token.is_sent_start)):
        return "NNP", "PROPN", dep
    if token.vocab[word].like_num:
        return "CD", "NUM", "nummod"
    return ("NN", "NOUN", dep) if is_person_noun(token.vocab[word]) else ("JJ", "ADJ", "amod")
