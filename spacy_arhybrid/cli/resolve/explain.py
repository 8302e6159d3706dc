"""The proposals and the final link of each pronoun, as JSON data and as text."""

from bisect import bisect_right
from typing import Any

from ...annotation import LinkRow, Offsets, Resolution
from ...rewriting import Rewriting

Explanation = dict[str, Any]

_MAX_SPAN_CHARACTERS = 40


def explain_pronouns(text: str, resolution: Resolution, rewriting: Rewriting) -> list[Explanation]:
    """Return a record for each third-person pronoun, in text order."""

    def serialize_span(offsets: Offsets | None) -> dict[str, Any] | None:
        return offsets and {"start": offsets[0], "end": offsets[1], "text": text[slice(*offsets)]}

    def serialize_link(link: LinkRow) -> dict[str, Any]:
        return {
            "resolver": link.resolver,
            "antecedent": serialize_span(link.antecedent),
            "confidence": link.confidence,
            "explanation": link.explanation,
        }

    annotation = resolution.original
    final_links: dict[Offsets, list[LinkRow]] = {}
    for link in annotation.rows:
        final_links.setdefault(link.anaphor, []).append(link)
    proposals: dict[Offsets, list[LinkRow]] = {}
    for layer in resolution.layers:
        for link in layer.withheld if layer.header.role == "selector" else layer.proposals.rows:
            if link not in final_links.get(link.anaphor, ()):
                proposals.setdefault(link.anaphor, []).append(link)
    replacements = {edit.start: edit.new for edit in rewriting.edits}
    records = []
    for pronoun in sorted(
        {pronoun for layer in resolution.ranked_layers for pronoun in layer.pronouns}
    ):
        final_link = next(iter(final_links.get(pronoun, ())), None)
        records.append(
            {
                "pronoun": serialize_span(pronoun),
                "status": "resolved" if final_link else resolution.statuses[pronoun],
                "referent": serialize_span(annotation.referents.get(pronoun)),
                "referents": list(map(serialize_span, annotation.get_referents(pronoun))),
                "replacement": replacements.get(pronoun[0]),
                "link": final_link and serialize_link(final_link),
                "proposals": [serialize_link(link) for link in proposals.get(pronoun, ())],
            }
        )
    return records


def format_explanations(records: list[Explanation], text: str) -> str:
    """Format `records` for a terminal: each pronoun's line and column, then its proposals."""
    line_starts = [0, *(index + 1 for index, character in enumerate(text) if character == "\n")]
    lines = []
    for record in records:
        start = record["pronoun"]["start"]
        line = bisect_right(line_starts, start)
        location = f"{line}:{start - line_starts[line - 1] + 1}"
        lines.append(f"{location} {_format_span(record['pronoun'])}: {_format_outcome(record)}")
        decisions = [*filter(None, [record["link"]]), *record["proposals"]]
        width = max((len(decision["resolver"]) for decision in decisions), default=0)
        for decision in decisions:
            confidence_suffix = (
                "" if decision["confidence"] is None else f" ({decision['confidence']:.2f})"
            )
            lines.append(
                f"    {decision['resolver']:{width}}  {_format_span(decision['antecedent'])}"
                f"{confidence_suffix}: {decision['explanation']}"
            )
        lines.append("")
    return "".join(line + "\n" for line in lines)


def _format_outcome(record: Explanation) -> str:
    if record["link"] is None:
        return "refers to nothing" if record["status"] == "non_referential" else "unresolved"
    if not record["referents"]:
        return "linked, but to no noun phrase or name"
    confidence, replacement = record["link"]["confidence"], record["replacement"]
    confidence_suffix = "" if confidence is None else f", confidence {confidence:.2f}"
    action = "not replaced" if replacement is None else f'replaced by "{replacement}"'
    referents = " and ".join(map(_format_span, record["referents"]))
    return f"{referents}{confidence_suffix}, {action}"


def _format_span(span: dict[str, Any]) -> str:
    words = " ".join(span["text"].split())
    return (
        f'"{words}"'
        if len(words) <= _MAX_SPAN_CHARACTERS
        else f'"{words[:_MAX_SPAN_CHARACTERS]}..."'
    )
