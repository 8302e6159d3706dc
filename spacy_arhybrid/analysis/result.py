"""The analysis of a corpus: the source of the terminal, JSON and HTML output."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from . import error_tables, score_tables
from .corpus_scores import CorpusScores
from .document import AnalyzedDocument
from .errors import KINDS, Error, Errors
from .table import Table

# A corpus without genres is broken down by document up to this size.
_MAX_DOCUMENT_GROUPS = 30


class Analysis(CorpusScores[AnalyzedDocument]):
    """Several systems on the same documents: their scores, errors and tables."""

    def __init__(
        self,
        documents: Sequence[AnalyzedDocument],
        *,
        singletons: bool = True,
        by: str | None = None,
        categories: Mapping[str, Callable[[Error], str]] | None = None,
        notes: Iterable[str] = (),
        baseline: str | None = None,
    ) -> None:
        """`by` is "document" or "genre"; by default, whichever suits the corpus.

        The paired tests compare each system with `baseline`, by default the first.
        """
        if by not in (None, *score_tables.GROUPINGS):
            raise ValueError(f"Tables can go by document or by genre, not by {by!r}.")
        super().__init__(documents, singletons=singletons)
        if by is None and len({document.gold.genre for document in documents}) > 1:
            by = "genre"
        elif by is None and 1 < len(documents) <= _MAX_DOCUMENT_GROUPS:
            by = "document"
        self.by = by
        self.baseline = self.systems[0] if baseline is None else baseline
        self.check_system(self.baseline)
        self.categories = categories or {}
        # Notes on the input: repairs, and mentions that did not align.
        self.notes = [*notes, *self.list_warnings()]

    @cached_property
    def errors(self) -> Errors:
        """Every system's errors in every document."""
        valid_values = {"system": self.systems, "document": [d.id for d in self.documents]}
        errors = Errors((error for d in self.documents for error in d.errors), valid_values)
        for name, category in self.categories.items():
            errors = errors.categorize(name, category)
        return errors

    def common_errors(self) -> Errors:
        """Return the errors that all the systems make."""
        return self._select_by_level(None, error_tables.find_common_errors)

    def made_only_by(self, system: str) -> Errors:
        """Return the errors of this system that no other makes."""
        return self._select_by_level(system, partial(error_tables.find_unique_errors, system))

    def fixed_only_by(self, system: str) -> Errors:
        """Return the errors that all the other systems make, and this one does not."""
        return self._select_by_level(
            system, partial(error_tables.find_uniquely_fixed_errors, system)
        )

    def get_tables(self) -> list[Table]:
        """Return every table that has something to show."""
        return list(self._tables)

    @cached_property
    def _tables(self) -> list[Table]:
        pronoun, chain = self._by_level["pronoun"], self._by_level["chain"]
        tables = [
            score_tables.build_pronoun_table(self),
            score_tables.build_chain_table(self),
            score_tables.build_significance_table(self, self.baseline),
            score_tables.build_ceiling_table(self),
            score_tables.build_corpus_table(self, self.by),
            *([score_tables.build_group_table(self, self.by)] if self.by else []),
            *score_tables.build_breakdown_tables(self),
            error_tables.build_kind_table(self._by_level),
            error_tables.build_cause_table(pronoun),
            error_tables.build_chain_cause_table(chain),
            error_tables.build_pair_table(chain),
            *error_tables.build_recall_tables(chain),
            error_tables.build_overlap_table(self._by_level),
        ]
        return [table for table in tables if table.rows]

    def to_json(self) -> dict[str, Any]:
        """Return the scores as fractions, the tables and the error records, as plain data."""
        return {
            "systems": self.systems,
            "notes": self.notes,
            "scores": {name: self.get_scores(name) for name in self.systems},
            "tables": {table.name: table.to_json() for table in self.get_tables()},
            "errors": self.errors.to_records(),
        }

    def __str__(self) -> str:
        return "\n\n\n".join(map(str, self.get_tables()))

    @cached_property
    def _by_level(self) -> dict[str, dict[str, Errors]]:
        groups = self.errors.group_by(lambda error: (error.level, error.system))
        empty = self.errors[:0]
        return {
            level: {name: groups.get((level, name), empty) for name in self.get_systems(level)}
            for level in KINDS
        }

    def _select_by_level(
        self, system: str | None, select: Callable[[error_tables.ErrorsBySystem], Errors]
    ) -> Errors:
        if system is not None:
            self.check_system(system)
        levels = [by for by in self._by_level.values() if system is None or system in by]
        return sum(map(select, levels), self.errors[:0])
