"""Parses a text with the components of the user's pipeline that annotate syntax and entities."""

from spacy.language import Language
from spacy.tokens import Doc

_PARSE_ATTRIBUTES = {
    "token.tag",
    "token.pos",
    "token.morph",
    "token.lemma",
    "token.dep",
    "doc.ents",
}
# These declare none of those attributes.
_SUPPORTING_FACTORIES = {"attribute_ruler", "tok2vec", "transformer", "curated_transformer"}
_BATCH_SIZE = 16


def parse_texts(nlp: Language, texts: list[str]) -> list[Doc]:
    """Return `texts` parsed, or [] if `nlp` has no parser.

    No other component runs, since it may be slow or have side effects.
    """
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        return []
    disabled = [name for name in nlp.pipe_names if not _contributes_to_parse(nlp, name)]
    docs = map(nlp.tokenizer, texts)
    return list(nlp.pipe(docs, disable=disabled, batch_size=_BATCH_SIZE))


def _contributes_to_parse(nlp: Language, name: str) -> bool:
    meta = nlp.get_pipe_meta(name)
    return meta.factory in _SUPPORTING_FACTORIES or not _PARSE_ATTRIBUTES.isdisjoint(meta.assigns)
