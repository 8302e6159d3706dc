"""Checks a custom member's result, so that a mistake is reported under that member's name."""

import numpy as np

from ..annotation import NO_REFERENT, Annotation, decode_links
from ..annotation.text import get_text
from ..discourse import Discourse
from .base import Resolver
from .members import BUILT_IN_MEMBERS


def run_member(
    member: Resolver, discourse: Discourse, draft: Annotation | None = None
) -> Annotation:
    """Return the result of `resolve` or, given a `draft`, of `refine`, with no cycle in it."""
    annotation = member.refine(discourse, draft) if draft else member.resolve(discourse)
    if member.method in BUILT_IN_MEMBERS:
        return annotation
    if problem := _find_problem(discourse, annotation):
        raise ValueError(f"The member '{member.method}' returned {problem}.")
    return decode_links(annotation.mentions, [annotation.links])


def _find_problem(discourse: Discourse, annotation: object) -> str | None:
    if not isinstance(annotation, Annotation):
        return f"{annotation!r:.60}, not an Annotation such as `discourse.annotate(...)` gives"
    mentions, links = annotation.mentions, annotation.links
    if mentions is not discourse.spans:
        # The appended length is that of a Doc that the batch lacks.
        lengths = np.array([*(len(get_text(doc).rstrip()) for doc in discourse.docs), 0])
        limits = lengths[mentions.doc.clip(-1, len(discourse.docs))]
        is_inside = (
            (mentions.start >= 0) & (mentions.start < mentions.end) & (mentions.end <= limits)
        )
        if not (is_inside & (mentions.head_end <= mentions.end)).all():
            return "a mention or a head that is empty or lies outside its text"
    indices = np.append(links.anaphor, links.antecedent[links.antecedent != NO_REFERENT])
    if ((indices < 0) | (indices >= len(mentions))).any():
        return f"a link with an index that is not among its {len(mentions)} mentions"
    is_crossing = mentions.doc[links.anaphor] != mentions.doc[links.antecedent]
    if (is_crossing & (links.antecedent >= 0)).any():
        return "a link between two Docs of a batch; compare `discourse.mentions.doc`"
    if ((links.confidence < 0) | (links.confidence > 1)).any():
        return "a confidence outside the range from 0 to 1"
    return None
