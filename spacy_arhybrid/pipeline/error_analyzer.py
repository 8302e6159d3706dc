"""The component that compares results with gold chains."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..analysis import Analysis, Tree
from ..analysis.corpus import collect_outputs
from ..analysis.document import AnalyzedDocument
from ..analysis.parses import read_parses
from ..annotation.span_groups import has_span_groups
from ..annotation.text import get_text
from ..corpora import Document, pair_documents
from .batching import BatchedPipe
from .span_documents import read_span_document
from .stored_errors import remove_errors, store_errors

_SCORE_NAMES = {
    "pronoun_entity": "entity",
    "pronoun_success": "success",
    "pronoun_p": "precision",
    "pronoun_r": "recall",
    "pronoun_f": "f",
    "coref_conll_f": "conll",
}


class ErrorAnalyzer(BatchedPipe):
    """Writes `doc._.errors` on Docs that have gold span groups, and scores in `nlp.evaluate`.

    The systems are the resolvers and selectors that ran before it, and those named in `systems`.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        gold_prefix: str,
        systems: Mapping[str, str],
        tree: str,
        partial_gold: bool,
        singletons: bool,
    ) -> None:
        trees = [option.value for option in Tree]
        if tree not in trees:
            raise ValueError(f"`tree` is one of {trees}, and got {tree!r}.")
        if not all(
            prefix and isinstance(prefix, str) for prefix in (gold_prefix, *systems.values())
        ):
            raise ValueError(
                "`gold_prefix` and the values of `systems` are prefixes of span groups, as in "
                f'{{"mine": "coref_clusters"}}, and got {gold_prefix!r} and {dict(systems)!r}.'
            )
        self.name = name
        self.gold_prefix = gold_prefix
        self.systems = dict(systems)
        self.tree = Tree(tree)
        self.partial_gold = partial_gold
        self.singletons = singletons

    def annotate(self, docs: list[Doc]) -> None:
        analyzed = {id(d.parse.doc): d for d in self._compare_with_gold(docs, docs)}
        for doc in docs:
            if document := analyzed.get(id(doc)):
                store_errors(doc, self.name, document.errors, list(document.outputs))
            else:
                remove_errors(doc, self.name)

    def analyze(self, docs: Iterable[Doc]) -> Analysis:
        """Return the scores, tables and errors of those processed `docs` that have gold."""
        doc_list = list(docs)
        documents = self._compare_with_gold(doc_list, doc_list)
        if not documents:
            raise ValueError(f"None of the Docs has span groups named '{self.gold_prefix}_N'.")
        return Analysis(documents, singletons=self.singletons)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Return the first system's scores, and every system's under `coref_per_system`.

        They are None if no example has gold.
        """
        example_list = list(examples)
        documents = self._compare_with_gold(
            [example.predicted for example in example_list],
            [example.reference for example in example_list],
        )
        if not documents:
            return dict.fromkeys([*_SCORE_NAMES, "coref_per_system"])
        analysis = Analysis(documents, singletons=self.singletons)
        by_system = {name: analysis.summarize(name) for name in analysis.systems}
        first_scores = by_system[analysis.systems[0]]
        scores = {key: first_scores.get(measure) for key, measure in _SCORE_NAMES.items()}
        return {**scores, "coref_per_system": by_system}

    def _compare_with_gold(
        self, docs: Sequence[Doc], references: Sequence[Doc]
    ) -> list[AnalyzedDocument]:
        golds = [
            (doc, self._read_gold(doc, reference))
            for doc, reference in zip(docs, references, strict=True)
            if has_span_groups(reference, self.gold_prefix)
        ]
        documents = []
        for (doc, gold), parse in zip(golds, read_parses([doc for doc, _ in golds]), strict=True):
            system_documents = {
                name: read_span_document(doc, gold.text, prefix)
                for name, prefix in self.systems.items()
            }
            outputs = collect_outputs(gold, doc, system_documents)
            documents.append(AnalyzedDocument(gold, outputs, parse, self.tree))
        return documents

    def _read_gold(self, doc: Doc, reference: Doc) -> Document:
        """Return the chains of `reference` on the text of `doc`, whose whitespace may differ."""
        gold = read_span_document(reference, get_text(reference), self.gold_prefix)
        if self.partial_gold:
            gold.set_completeness(False)
        if doc is reference:
            return gold
        return pair_documents([Document(gold.id, get_text(doc))], [gold])[0][1]
