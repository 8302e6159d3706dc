"""From gold documents to labeled discourse tables."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..annotation import Annotation
from ..corpora import Document
from ..discourse import Discourse
from ..discourse.lexicon import Lexicon
from ..resolvers.supervision import LabeledDiscourse, Supervision, label_discourse


def label_documents(
    documents: Sequence[Document], docs: Sequence[Doc], lexicon: Lexicon | None = None
) -> LabeledDiscourse:
    return label_discourse(
        Discourse.from_docs(docs, None, lexicon),
        [_build_supervision(document) for document in documents],
    )


def _build_supervision(document: Document) -> Supervision:
    if not (question := document.gap):
        return Supervision(document.annotation, document.complete)
    answers = list(zip(question.names, question.answers, strict=True))
    clusters = [[question.pronoun, *(name for name, is_correct in answers if is_correct)]]
    clusters += [[name] for name, is_correct in answers if not is_correct]
    return Supervision(
        Annotation.from_offsets(clusters), is_complete=False, labeled_pronoun=question.pronoun
    )
