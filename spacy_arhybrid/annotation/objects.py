"""The objects that users read from a Doc. Only plain data is stored on it."""

from dataclasses import dataclass
from typing import Any, cast

from spacy.tokens import Doc, Span

from .annotation import Annotation
from .mentions import Offsets


def get_span(doc: Doc, offsets: Offsets) -> Span:
    """Return the tokens that cover these characters."""
    return cast(Span, doc.char_span(offsets[0], offsets[1], alignment_mode="expand"))


def serialize_span(span: Span) -> dict[str, Any]:
    """Return a span's character offsets and text."""
    return {"start": span.start_char, "end": span.end_char, "text": span.text}


@dataclass(frozen=True, slots=True)
class Link:
    """An anaphor and the mention that it refers back (or, rarely, forward) to.

    `confidence` is the probability that the anaphor's referent is right, and None from a
    selector's private rule-based member. `resolver` names the component, and `explanation` gives
    its reasons.
    """

    anaphor: Span
    antecedent: Span
    confidence: float | None
    resolver: str
    explanation: str

    def to_json(self) -> dict[str, Any]:
        """The link as plain data, in character offsets."""
        return {
            "anaphor": serialize_span(self.anaphor),
            "antecedent": serialize_span(self.antecedent),
            "confidence": self.confidence,
            "resolver": self.resolver,
            "explanation": self.explanation,
        }

    # The hook of srsly's JSON encoder, with which `Doc.to_json` checks each value.
    toDict = to_json


def build_links(doc: Doc, annotation: Annotation) -> list[Link]:
    return [
        Link(get_span(doc, anaphor), get_span(doc, antecedent), confidence, resolver, explanation)
        for anaphor, antecedent, confidence, explanation, resolver in annotation.rows
    ]
