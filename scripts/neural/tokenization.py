"""Split text into the words and separators of a `Document`."""

from bisect import bisect_right
from functools import cache

import spacy
from spacy.tokenizer import Tokenizer

from spacy_arhybrid.resolvers.neural.pieces import classify_separator

from .documents import Document


@cache
def load_tokenizer() -> Tokenizer:
    tokenizer = spacy.blank("en").tokenizer
    assert isinstance(tokenizer, Tokenizer)
    return tokenizer


class TokenizedText:
    """A text's words, with the character offset of each."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.offsets: list[int] = []
        self.separators: list[int] = []
        previous_end = 0
        for token in load_tokenizer()(text):
            word, offset = token.text, token.idx
            if word.isspace():
                continue
            whitespace = text[previous_end:offset] if self.words else " "
            self.separators.append(classify_separator(whitespace))
            self.words.append(word)
            self.offsets.append(offset)
            previous_end = offset + len(word)

    def find_word(self, offset: int) -> int:
        """Return the index of the word that holds the character at `offset`."""
        return max(bisect_right(self.offsets, offset) - 1, 0)

    def to_document(self, document_id: str) -> Document:
        return Document(document_id, self.words, self.separators)
