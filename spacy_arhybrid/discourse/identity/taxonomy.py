"""Which nouns are kinds of which: "lorry" of "vehicle", and "Athens" of "city". From WordNet.

Senses are numbered in a depth-first traversal, so the hyponyms of a sense are a range of numbers.
"""

import gzip
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints
from ...codes import HashIndex
from ...packaged import DATA_DIRECTORY

FILE_NAME = "taxonomy.tsv.gz"
SENSE_COUNT = 3


class NounRelation:
    """What one noun is to another. The MINOR relations need a less common sense of either."""

    NONE, HYPONYM, MINOR_HYPERNYM, MINOR_SYNONYM, HYPERNYM, SYNONYM = range(6)
    # These need no taxonomy. An ATTRIBUTE is a title, an apposition or a predicate of the other.
    SAME_WORD, ATTRIBUTE, COUNT = range(6, 9)


class Taxonomy(NamedTuple):
    """One row for each lemma. Row 0 stands for every unknown one, and sense 0 for no sense."""

    rows: HashIndex
    # [SENSE_COUNT, rows]: its senses as a name, those as a noun, and the last hyponym of each.
    name_senses: Ints
    senses: Ints
    last_hyponyms: Ints

    def relate_nouns(self, nouns: Ints, others: Ints, is_name: Bools) -> Ints:
        """Return the `NounRelation` of the rows `nouns` to `others`, of which some are names."""
        # Unlike indexing, `take` keeps each sense contiguous, which the reductions below need.
        low, high = self.senses.take(nouns, axis=1), self.last_hyponyms.take(nouns, axis=1)
        names = self.name_senses.take(others, axis=1) * is_name
        senses = np.where(names > 0, names, self.senses.take(others, axis=1))
        is_below = (low[:, None] <= senses) & (senses <= high[:, None]) & (senses > 0)
        is_equal = is_below & (low[:, None] == senses)
        is_above = (
            (senses[0] < low[0]) & (low[0] <= self.last_hyponyms[0, others]) & (names[0] == 0)
        )
        return np.maximum.reduce(
            [
                is_above * NounRelation.HYPONYM,
                is_below.any((0, 1)) * NounRelation.MINOR_HYPERNYM,
                is_equal.any((0, 1)) * NounRelation.MINOR_SYNONYM,
                is_below[0, 0] * NounRelation.HYPERNYM,
                is_equal[0, 0] * NounRelation.SYNONYM,
            ]
        )


@cache
def load_taxonomy() -> Taxonomy:
    lines = gzip.decompress((DATA_DIRECTORY / FILE_NAME).read_bytes()).decode("utf-8").splitlines()
    columns = range(1, 1 + 3 * SENSE_COUNT)
    table = np.zeros((len(columns), len(lines) + 1), dtype=np.int32)
    table[:, 1:] = np.loadtxt(lines, np.int32, delimiter="\t", usecols=columns, comments=None).T
    rows = HashIndex([line.partition("\t")[0] for line in lines])
    senses, hyponym_counts = table[SENSE_COUNT::2].copy(), table[SENSE_COUNT + 1 :: 2]
    return Taxonomy(rows, table[:SENSE_COUNT], senses, senses + hyponym_counts)
