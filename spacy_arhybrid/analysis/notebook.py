"""Errors as HTML tables, for a notebook."""

from pathlib import Path

from spacy.tokens import Span

from ..templating import Templates

_CONTEXT_WORD_COUNT = 8


def get_context(phrase: object) -> tuple[str, str]:
    """Return the words before and after `phrase`, which are known only for a Span."""
    if not isinstance(phrase, Span):
        return "", ""
    before = phrase.doc[max(0, phrase.start - _CONTEXT_WORD_COUNT) : phrase.start]
    after = phrase.doc[phrase.end : phrase.end + _CONTEXT_WORD_COUNT]
    return before.text_with_ws, phrase[-1].whitespace_ + after.text


TEMPLATES = Templates(Path(__file__).parent / "templates", get_context=get_context)
