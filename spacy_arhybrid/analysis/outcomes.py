"""The outcome for each third-person pronoun of a document, for one system."""

from collections.abc import Set
from typing import NamedTuple

from ..annotation import Annotation
from ..annotation.mentions import get_text_order
from ..corpora import Document, LinkRow, Offsets
from .gold import GoldIndex


class Outcome(NamedTuple):
    pronoun: Offsets
    # The closest earlier gold mention. A pronoun that has one is an anaphor.
    expected: Offsets | None
    # Whether the gold chain has a name, noun phrase or split antecedent before the pronoun.
    is_named: bool
    # For a split antecedent, the link to its last part.
    link: LinkRow | None
    # The parts of the system's split antecedent, if it gave one.
    parts: tuple[Offsets, ...]
    is_correct: bool
    # Whether the system's links lead to a non-pronoun or to a split antecedent.
    has_referent: bool
    is_referent_correct: bool

    @property
    def kind(self) -> str | None:
        """The kind of error, or None if there is none."""
        if self.is_correct:
            return None
        if self.expected is None:
            return None if self.link is None else "spurious"
        return "unresolved" if self.link is None else "wrong"


def evaluate_pronouns(
    gold: GoldIndex, system: Document, selection: Set[Offsets] | None = None
) -> list[Outcome]:
    """Evaluate the gold pronouns and, if the gold is complete, all others that have a link.

    `selection` limits the result to the pronouns in it.
    """
    rows = system.annotation.rows
    if system.links is None:
        # Each pronoun links to the previous mention in its chain.
        stated = {row.anaphor for row in rows}
        previous = system.annotation.previous_mentions.items()
        rows = rows + [LinkRow(*pair) for pair in previous if pair[0] not in stated]
    rows = [row for row in rows if gold.is_pronoun(row.anaphor)]
    rows.sort(key=lambda row: row.antecedent)
    annotation = Annotation.from_offsets(links=rows)
    roots, splits = annotation.roots, annotation.split_antecedents
    unjudged = {anaphor for anaphor in splits if not gold.can_judge_split(anaphor)}
    rows.sort(key=lambda row: get_text_order(row.anaphor))
    links = {gold.find_pronoun(row.anaphor): row for row in rows if row.anaphor not in unjudged}

    def evaluate_referent(pronoun: Offsets, root: Offsets) -> bool | None:
        """Return whether the referent at `root` is correct, or None if there is none."""
        if root in splits and root not in unjudged:
            return gold.is_correct_split(pronoun, [roots[part] for part in splits[root]])
        # Links that form a cycle, or that end at a pronoun, give no referent.
        return None if gold.is_pronoun(root) else gold.is_correct(pronoun, root)

    pronouns = {*gold.pronouns, *(links if gold.document.complete else ())}
    outcomes = []
    for pronoun in sorted(pronouns if selection is None else pronouns & selection):
        link, is_correct, is_referent_correct = links.get(pronoun), False, None
        parts = tuple(splits.get(link.anaphor, ())) if link else ()
        if link is not None:
            is_referent_correct = evaluate_referent(pronoun, roots[link.anaphor])
            is_correct = (
                gold.is_correct_split(pronoun, parts)
                if parts
                else gold.is_correct(pronoun, link.antecedent)
            )
        outcomes.append(
            Outcome(
                pronoun=pronoun,
                expected=gold.previous.get(pronoun),
                is_named=gold.pronouns.get(pronoun, False),
                link=link,
                parts=parts,
                is_correct=is_correct,
                has_referent=is_referent_correct is not None,
                is_referent_correct=bool(is_referent_correct),
            )
        )
    return outcomes
