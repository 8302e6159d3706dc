"""Links that need no member: users' ids, stated aliases, and names that repeat at any distance."""

from dataclasses import replace

import numpy as np

from ..annotation import Annotation, Links
from ..arrays import build_mask, combine_keys, find_previous_rows
from ..discourse import Discourse, Kind
from ..discourse.aliases.uses import find_alias_uses
from ..discourse.identity.attributes import find_attribute_owners
from ..discourse.identity.name_repeats import find_repeated_names
from ..discourse.identity.proper_names import read_proper_names
from ..discourse.identity.user_ids import read_user_ids

# These confidences are fixed: the corpora have too few such links to fit them.
_ALIAS_CONFIDENCE, _REPEAT_CONFIDENCE, _VARIANT_CONFIDENCE = 0.9, 0.7, 0.6


def rank_nominal_links(discourse: Discourse, selected: Annotation) -> list[Links]:
    """Return the `selected` links of names and nouns among the others, in the decoder's order."""
    links = _skip_attributes(discourse, selected)
    ranked = _link_user_ids(discourse)
    if uses := discourse.derive(find_alias_uses):
        anaphors, targets, reasons = zip(*uses, strict=True)
        ranked.append(Links.build(anaphors, targets, reasons, [_ALIAS_CONFIDENCE] * len(uses)))
    repeats, variants = find_repeated_names(discourse)
    if repeats:
        # A name's link to its earlier occurrence comes before one to a phrase that is no name.
        names = discourse.derive(read_proper_names).names
        is_name = build_mask(len(discourse.mentions) + 1, np.fromiter(names, np.intp))
        is_repeat = build_mask(len(is_name), np.fromiter(repeats, np.intp))
        links = links.take(~is_repeat[links.anaphor] | is_name[links.antecedent])
    if len(links):
        ranked.append(links.take((-links.confidence).argsort(kind="stable")))
    if repeats:
        ranked.append(_build_links(repeats, "the same name", _REPEAT_CONFIDENCE))
    if variants:
        ranked.append(_build_links(variants, "a variant of the name", _VARIANT_CONFIDENCE))
    return ranked


def _skip_attributes(discourse: Discourse, selected: Annotation) -> Links:
    """Move each link from an attribute to its name: "the mayor" in "Ann Lee, the mayor"."""
    links, kind = selected.links, discourse.mentions.kind
    if not len(links):
        return links
    owners = discourse.derive(find_attribute_owners)[links.antecedent]
    is_moved = (owners >= 0) & (kind[owners] == Kind.NAME) & (kind[links.antecedent] == Kind.NOUN)
    is_moved &= (kind[links.anaphor] == Kind.NOUN) & (
        selected.antecedent_indices[links.antecedent] < 0
    )
    is_moved &= links.antecedent >= 0
    return replace(links, antecedent=np.where(is_moved, owners, links.antecedent))


def _link_user_ids(discourse: Discourse) -> list[Links]:
    if (ids := discourse.derive(read_user_ids)) is None:
        return []
    ranked = []
    for column, attribute in zip(ids.T, ("kb_id", "ent_id"), strict=True):
        previous = find_previous_rows(combine_keys(column, discourse.mentions.doc))
        rows = ((column > 0) & (previous >= 0)).nonzero()[0]
        ranked.append(
            Links.build(rows, previous[rows], f"the same {attribute}", np.ones(len(rows)))
        )
    return ranked


def _build_links(antecedents: dict[int, int], explanation: str, confidence: float) -> Links:
    confidences = [confidence] * len(antecedents)
    return Links.build(list(antecedents), list(antecedents.values()), explanation, confidences)
