"""Docs as HTML, in a notebook or as a page."""

from collections.abc import Iterable, Iterator
from typing import Any

from markupsafe import Markup
from spacy.tokens import Doc

from ..annotation import read_resolution
from ..templating import shorten_text
from .assets import TEMPLATES
from .view import Flag, View


class Html(str):
    """HTML as a string. A notebook shows it instead of printing it."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Iterable[Doc], *, page: bool = False) -> Html:
    """Draw the chains and links of one Doc or several, and mark the unresolved pronouns.

    The result is a string of HTML that a notebook shows by itself. With `page=True` it is a whole
    page, to save to a file. As in displaCy, `doc.user_data["title"]` gives a Doc a heading.
    """
    is_several = isinstance(docs, Iterable) and not isinstance(docs, Doc | str)
    doc_list: list[Any] = [*docs] if is_several else [docs]
    if not all(isinstance(doc, Doc) for doc in doc_list):
        raise TypeError(
            "render() takes a Doc or several Docs. For a text, pass nlp(text); for a Span, pass "
            "span.as_doc(copy_user_data=True)."
        )
    titled_docs = [(doc.user_data.get("title", ""), doc) for doc in doc_list]
    if page:
        return Html("".join(stream_page(titled_docs)))
    return Html(TEMPLATES.render("fragment.html", views=_render_docs(titled_docs)))


def stream_page(titled_docs: Iterable[tuple[str, Doc]]) -> Iterator[str]:
    """Return one page for all these Docs, in pieces. It takes one title and Doc at a time."""
    return TEMPLATES.stream("documents.html", views=_render_docs(titled_docs))


def _render_docs(titled_docs: Iterable[tuple[str, Doc]]) -> Iterator[tuple[str, Markup]]:
    return ((title, _render_doc(doc)) for title, doc in titled_docs)


def _render_doc(doc: Doc) -> Markup:
    resolution = read_resolution(doc)
    if resolution is None:
        raise ValueError(
            "This Doc has no links to draw, because no resolver has run on it. Add one with "
            'nlp.add_pipe("hybrid_selector"), and process the text again.'
        )
    text, annotation = doc.text, resolution.annotation
    withheld = {
        link.anaphor: link for layer in resolution.ranked_layers[::-1] for link in layer.withheld
    }
    flags = {}
    for pronoun, status in resolution.statuses.items():
        # A pronoun inside a merged token has lost its link, but it was not left unresolved.
        if status == "resolved" or pronoun in resolution.original.antecedents:
            continue
        if status == "non_referential":
            reason = "Non-referential: it stands for no noun phrase."
        elif link := withheld.get(pronoun):
            best = shorten_text(text[slice(*link.antecedent)])
            reason = f"Unresolved: “{best}” ({link.confidence:.0%}) fell below the threshold."
        else:
            reason = "Unresolved: no antecedent was found."
        flags[pronoun] = Flag(status, reason)
    links = [
        row._replace(explanation=": ".join(filter(None, (row.resolver, row.explanation))))
        for row in annotation.rows
    ]
    return View(text, annotation.clusters, links, flags, annotation.main_mentions).render()
