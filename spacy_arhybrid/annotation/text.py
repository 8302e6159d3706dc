"""`Doc.text`, cached: spaCy joins the tokens on every access, at 0.5% of the cost of a parse."""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc

_texts: WeakKeyDictionary[Doc, tuple[int, str]] = WeakKeyDictionary()


def get_text(doc: Doc) -> str:
    """Return `doc.text`, cached until the number of tokens changes."""
    token_count, text = _texts.get(doc, (0, ""))
    if token_count != len(doc):
        _, text = _texts[doc] = len(doc), doc.text
    return text
