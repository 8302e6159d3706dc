"""The Penn Treebank's and OntoNotes' escapes in words, such as `-LRB-` and `/.`."""

import re
from collections.abc import Sequence

from .document import Document, Offsets
from .words import join_words

BRACKET_ESCAPES = {
    "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}",
    "-lab-": "<", "-rab-": ">", "-amp-": "&",
}  # fmt: skip
_WORD_ESCAPES = {"/.": ".", "/?": "?", "/-": "-", "``": "“", "''": "”"}
_INNER_ESCAPE = re.compile("|".join([*BRACKET_ESCAPES, r"\\[/*]"]), re.IGNORECASE | re.ASCII)
# Written before a word that only looks like an escape.
_LITERAL_PREFIX = "\\\\"


def _has_escape(word: str) -> bool:
    return word.lstrip("\\") in _WORD_ESCAPES or _INNER_ESCAPE.search(word) is not None


def unescape_word(word: str) -> str:
    if word.startswith(_LITERAL_PREFIX) and _has_escape(literal := word[len(_LITERAL_PREFIX) :]):
        return literal
    return _WORD_ESCAPES.get(word) or _INNER_ESCAPE.sub(
        lambda match: BRACKET_ESCAPES.get(match[0].lower(), match[0][1]), word
    )


def join_escaped_words(words: Sequence[str]) -> tuple[str, list[Offsets], dict[Offsets, str]]:
    """Return the text of the unescaped `words`, its tokens, and `Document.escaped_words`."""
    unescaped = list(map(unescape_word, words))
    text, tokens = join_words(unescaped)
    rows = zip(tokens, words, unescaped, strict=True)
    return text, tokens, {token: word for token, word, plain in rows if word != plain}


def escape_token(document: Document, token: Offsets) -> str:
    """Return the token as its source file spelled it, or else in a form that reads back intact."""
    word = document.get_text(token)
    if (escaped := document.escaped_words.get(token)) and unescape_word(escaped) == word:
        return escaped
    return word if unescape_word(word) == word else _LITERAL_PREFIX + word
