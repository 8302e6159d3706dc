"""The entry point of the analysis: gold documents, and systems' output in files or on Docs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from spacy.lang.en import English
from spacy.tokens import Doc
from spacy.vocab import create_vocab

from .. import corpora
from ..corpora import Document
from ..corpora.docs import add_words_from
from ..scoring import Matching, needs_trees
from .document import AnalyzedDocument
from .errors import Error
from .outputs import Output, add_member_outputs, read_outputs
from .parses import read_parses
from .result import Analysis
from .spanning import Tree


def analyze(
    gold: Iterable[Document],
    systems: Mapping[str, Iterable[Document]] | None = None,
    docs: Iterable[Doc] | None = None,
    *,
    members: bool = False,
    tree: Tree | str = Tree.ACCESSIBILITY,
    matching: Matching | str = Matching.EXACT,
    singletons: bool = True,
    by: str | None = None,
    categories: Mapping[str, Callable[[Error], str]] | None = None,
    notes: Iterable[str] = (),
    baseline: str | None = None,
) -> Analysis:
    """Score systems against the gold, and find their errors.

    `systems` holds each system's documents, as `corpora.read` gives them. `docs` are the gold's
    texts, parsed; without them, the gold's trees are used if it has any. Each component of
    this package that ran on `docs` is a system too and, with `members`, so are its members.
    `categories` adds custom categories to every error. The paired tests compare each system with
    `baseline`, by default the first.
    """
    gold = _collect_argument("gold", gold, Document)
    if not isinstance(systems, Mapping | None):
        raise TypeError(
            f"`systems` must map names to documents, and is a {type(systems).__name__}. Pass "
            '{"name": corpora.read(path, system=True)}, and parsed Docs as `docs`.'
        )
    systems = {
        name: _collect_argument(f"systems[{name!r}]", documents, Document)
        for name, documents in (systems or {}).items()
    }
    docs = convert_to_docs(gold) if docs is None else _collect_argument("docs", docs, Doc)
    if len(docs) != len(gold) or any(a.text != b.text for a, b in zip(docs, gold, strict=True)):
        raise ValueError("`docs` must hold the texts of `gold`, in the same order.")
    paired = {name: corpora.pair_documents(gold, documents) for name, documents in systems.items()}
    documents = []
    for index, (document, parse) in enumerate(zip(gold, read_parses(docs), strict=True)):
        others = {name: pairs[index][1] for name, pairs in paired.items()}
        outputs = collect_outputs(document, parse.doc, others)
        outputs = add_member_outputs(outputs) if members else outputs
        if any(needs_trees(document, output.document, matching) for output in outputs.values()):
            # Head and partial matching use the heads of the Doc's parse.
            document = replace(document)
            add_words_from(document, parse.doc)
        documents.append(AnalyzedDocument(document, outputs, parse, Tree(tree), Matching(matching)))
    return Analysis(
        documents,
        singletons=singletons,
        by=by,
        categories=categories,
        notes=notes,
        baseline=baseline,
    )


def _collect_argument[Item](name: str, value: Iterable[Item], item_type: type[Item]) -> list[Item]:
    """Return the argument `name` as a list, or raise `TypeError` unless it holds `item_type`s."""
    is_collection = isinstance(value, Iterable) and not isinstance(value, str | Doc)
    items = list(value) if is_collection else []
    invalid_items = [x for x in items if not isinstance(x, item_type)] if is_collection else [value]
    if invalid_items:
        source = "nlp.pipe" if item_type is Doc else "corpora.read or corpora.from_doc"
        raise TypeError(
            f"`{name}` must be an iterable of {item_type.__name__} objects from {source}, and "
            f"{'holds' if is_collection else 'is'} a {type(invalid_items[0]).__name__}."
        )
    return items


def convert_to_docs(gold: Sequence[Document]) -> list[Doc]:
    """Return Docs with the documents' tokens, and with their trees if they have any."""
    vocab = create_vocab("en", English.Defaults)
    return [corpora.to_doc(document, vocab, syntax=bool(document.syntax)) for document in gold]


def collect_outputs(gold: Document, doc: Doc, others: Mapping[str, Document]) -> dict[str, Output]:
    """Return the outputs of the components that ran on the Doc, and then those of other systems."""
    outputs = read_outputs(gold, doc)
    if clashes := sorted(outputs.keys() & others.keys()):
        raise ValueError(f"The system {clashes[0]!r} has the name of a component. Rename it.")
    if not outputs and not others:
        raise ValueError(
            "There is no system to analyse. Run a resolver first, as with "
            'nlp.add_pipe("hybrid_selector"), or name another system\'s chains in `systems`.'
        )
    return outputs | {name: Output(document) for name, document in others.items()}
