"""One gold document with every system's output on it. Every interface takes its counts here."""

from dataclasses import replace

import numpy as np

from .. import scoring
from ..corpora import Document, Offsets
from ..scoring import Matching
from .gold import GoldIndex
from .outcomes import Outcome, evaluate_pronouns
from .outputs import Output
from .pronoun_scores import PronounCounts


class ScoredDocument:
    """Needs no Doc. Each output's offsets are in the text of `gold`."""

    def __init__(
        self, gold: Document, outputs: dict[str, Output], matching: Matching = Matching.EXACT
    ) -> None:
        self.gold, self.outputs, self.matching = gold, outputs, matching
        # `CorpusScores` adds a suffix to an id that an earlier document has.
        self.id = gold.id
        self.gold_index = GoldIndex(gold)
        self._outcomes: dict[Output, dict[Offsets, Outcome]] = {}

    @property
    def systems(self) -> dict[str, Document]:
        """Each system's chains and links."""
        return {name: output.document for name, output in self.outputs.items()}

    @property
    def excludes_unmarked(self) -> bool:
        """Whether chain scores leave out the system mentions that the gold does not mark.

        That departs from the reference scorers, so it takes a statement, not a detection.
        """
        return not (self.gold.complete or self.gold.completeness_detected)

    def get_outcomes(self, output: Output) -> dict[Offsets, Outcome]:
        """Return each pronoun's outcome, for one of `outputs` or for one of their members."""
        if output not in self._outcomes:
            outcomes = evaluate_pronouns(self.gold_index, output.document)
            self._outcomes[output] = {outcome.pronoun: outcome for outcome in outcomes}
        return self._outcomes[output]

    def count_pronouns(self, system: str) -> PronounCounts:
        return PronounCounts.from_outcomes(self.get_outcomes(self.outputs[system]).values())

    def count_chains(
        self, system: str, *, singletons: bool = True, keep_unmarked: bool = False
    ) -> scoring.Counts:
        """Return the chain counts. With `keep_unmarked`, they are always the reference scorers'."""
        response = self.outputs[system].document
        if self.excludes_unmarked and not keep_unmarked:
            response = self._remove_unmarked_mentions(response)
        return scoring.count(self.gold, response, self.matching, singletons)

    def _remove_unmarked_mentions(self, response: Document) -> Document:
        annotation = response.annotation
        matched = scoring.match_mentions(self.gold, response, self.matching)
        is_marked = [
            mention in matched or self.gold_index.find_mention(mention) is not None
            for mention in annotation.mentions.spans
        ]
        entities = np.where(np.array(is_marked, bool), annotation.entities, -1)
        return replace(response, annotation=replace(annotation, stated_entities=entities))
