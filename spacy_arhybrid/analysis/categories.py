"""The categories of errors: Barbu's for a pronoun, and Martschat & Strube's for a pair."""

from ..corpora import Document, Offsets
from ..discourse import Function
from ..discourse.grammar.mention_types import Description, classify_pronoun, describe_mention
from ..selection.predictions import DISTANCES, FUNCTION_INDICES, FUNCTIONS
from .parses import Parse


def categorize_pronoun(
    text: str, parse: Parse, pronoun: Offsets, expected: Offsets | None
) -> dict[str, str]:
    """Return the pronoun's class and, given a parse, its function and distance to `expected`."""
    form, function = text[pronoun[0] : pronoun[1]].lower(), parse.get_function(pronoun)
    categories = {"pronoun_class": classify_pronoun(form, function == Function.POSSESSOR)}
    if function is not None:
        categories["function"] = FUNCTIONS[FUNCTION_INDICES[function]]
    if expected is not None and (distance := parse.measure_distance(expected, pronoun)) is not None:
        sentence_count, phrase_count = distance
        index = 1 + min(sentence_count, 2) if sentence_count else phrase_count > 2
        categories["distance"] = DISTANCES[index]
    return categories


class MentionDescriber:
    """Describes the mentions of one document, each of them once."""

    def __init__(self, gold: Document, parse: Parse) -> None:
        self.gold, self.parse = gold, parse
        self._descriptions: dict[Offsets, Description] = {}

    def describe(self, mention: Offsets) -> Description:
        if mention not in self._descriptions:
            entity_type = self.gold.entity_types.get(mention, "")
            self._descriptions[mention] = describe_mention(
                self.parse.doc, self.gold.text, mention, entity_type, self.parse.batch is not None
            )
        return self._descriptions[mention]

    def get_type(self, mention: Offsets) -> str:
        return self.describe(mention).type

    def categorize_pair(self, anaphor: Offsets, antecedent: Offsets) -> dict[str, str]:
        """Return Martschat & Strube's categories. `pair` names the anaphor's type first."""
        first, second = self.describe(anaphor), self.describe(antecedent)
        categories = {"pair": f"{first.type}-{second.type}", "anaphor_head": first.head}
        if entity_type := second.entity_type or first.entity_type:
            categories["entity_type"] = entity_type
        if first.form:
            categories["anaphor_form"] = first.form
        if first.words and second.words:
            overlap = "none" if set(first.words).isdisjoint(second.words) else "token overlap"
            categories["overlap"] = "full match" if first.words == second.words else overlap
            categories["head_match"] = "yes" if first.head == second.head else "no"
            is_acronym = (
                "".join(first.words) in second.initials or "".join(second.words) in first.initials
            )
            categories["acronym"] = "yes" if is_acronym and first.words != second.words else "no"
        return categories
