"""The head of a span and its word class, for a Doc with any tags, or with none."""

from spacy.tokens import Span, Token

from .phrases import is_proper


def find_span_head(span: Span) -> Token | None:
    """Return the head of `span`, or None if the parse splits `span` under a modifier.

    In "the pump housing", both words of "the pump" depend on "housing", and the root is "the".
    """
    head = span.root
    is_content = head.tag_.startswith("NN") or head.pos_ in ("NOUN", "PROPN") or is_verb(head)
    if not is_content and any(word != head and not head.is_ancestor(word) for word in span):
        return None
    # A name's head is its last word, whichever word the treebank's scheme prefers.
    while is_name_token(head) and head.i + 1 < span.end and is_name_token(head.nbor()):
        head = head.nbor()
    return head


def is_name_token(token: Token) -> bool:
    # A tagger takes the full stop of "Cal." for a part of the name.
    if token.is_punct:
        return False
    return is_proper(token) if token.tag_ or token.pos_ else token.text[0].isupper()


def is_verb(token: Token) -> bool:
    return token.tag_.startswith("VB") or token.pos_ in ("VERB", "AUX")


def is_plural_noun(token: Token) -> bool:
    return token.tag_ == "NNS" or "Number=Plur" in token.morph
