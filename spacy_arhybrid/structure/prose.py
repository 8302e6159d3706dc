"""A text's typography: capitals, apostrophes and speaker turns."""

import re
from bisect import bisect_right
from functools import cached_property

from spacy.tokens import Doc, Token

from ..annotation.text import get_text
from ..arrays import Ints

# A line that opens a turn in a chat, a script or an e-mail: "Ann: ", "> ", a dash.
_TURN = re.compile(r"\n[ \t]*(?:[>—–]|[^\n:]{1,30}:\s)")
_BREAK = re.compile(r"[\n\"“”«»`‘]|'(?![a-z])|'(?<!\w')")
_WORD = re.compile(r"[^\W\d_]{2,}")
_WINDOW_LENGTH = 20
# A byte-order mark, a soft hyphen and the like stay on the word that they touch.
INVISIBLE_CHARACTERS = "\ufeff\u00ad\u200b\u200e\u200f\u2060"
_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE_CHARACTERS))
# With a number, this letter stands for code, a formula or a URL in a view. Taggers read it as a
# name, and no English text has it.
PLACEHOLDER_PREFIX = "Ẋ"
_PLACEHOLDER = re.compile(rf"(?i){PLACEHOLDER_PREFIX}\d+(?:['’]s\b|-(?=\w))?")


class Prose:
    """A tokenized text. Each scan of it runs at most once, on first use."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.text = get_text(doc)

    @cached_property
    def apostrophe(self) -> str:
        count = self.text.count
        return "’" if (count("’"), count("“")) > (count("'"), 0) else "'"

    @cached_property
    def bare_possessors(self) -> set[str]:
        """The names in "s" that the text makes possessive with an apostrophe alone."""
        return set(re.findall(r"(?<![\w'‘])([A-Z]\w*s)['’] \w", self.text))

    @cached_property
    def capitalised_words(self) -> set[str]:
        """The words that have a capital where no sentence starts."""
        return set(re.findall(r"[a-z,] ([A-Z]\w*)", self.text))

    def is_same_sentence(self, one: Token, other: Token) -> bool:
        return bool(self._sentences[one.i] == self._sentences[other.i])

    @cached_property
    def _sentences(self) -> Ints:
        sentence_indices: Ints = (self.doc.to_array("SENT_START") == 1).cumsum()
        return sentence_indices

    def has_break_between(self, one: Token, other: Token) -> bool:
        """Return whether a line break or a quotation mark separates `one` from `other`."""
        return bisect_right(self._breaks, one.idx) != bisect_right(self._breaks, other.idx)

    @cached_property
    def _breaks(self) -> list[int]:
        return [mark.start() for mark in _BREAK.finditer(self.text)]

    def get_turn_index(self, token: Token) -> int:
        return bisect_right(self._turns, token.idx)

    @cached_property
    def _turns(self) -> list[int]:
        return [turn.start() for turn in _TURN.finditer(self.text)]

    def is_in_uppercase_text(self, token: Token) -> bool:
        """Return whether both `token` and the words around it are in upper case."""
        if not token.is_upper:
            return False
        start, end = token.idx, token.idx + len(token)
        before = _WORD.findall(self.text, max(start - _WINDOW_LENGTH, 0), start)[-1:]
        after = _WORD.findall(self.text, end, end + _WINDOW_LENGTH)[:1]
        # A sentence in capitals can follow, or end before, one that is not.
        if not is_mid_sentence(token):
            before = [] if after else before
        elif self.text[end : end + 1] in ".!?\r\n":
            after = []
        return all(map(str.isupper, before + after))


def remove_invisible(text: str) -> str:
    return text if text.isascii() else text.translate(_INVISIBLE)


def clean_words(text: str) -> str:
    """Return `text` on one line, without invisible characters and a view's placeholders."""
    if not text.isascii():
        text = _PLACEHOLDER.sub("", remove_invisible(text))
    return " ".join(text.split())


def is_mid_sentence(token: Token) -> bool:
    """Return whether `token` is in a position that does not call for a capital."""
    if token.is_sent_start:
        return False
    before = token.nbor(-1)
    return before.is_alpha or before.text in (",", ";")
