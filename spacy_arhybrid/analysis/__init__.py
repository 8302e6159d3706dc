"""Scores and error analysis, for this package's resolvers and for any other system.

corpus          `analyze`: from gold and systems' output to an `Analysis`
result          `Analysis`: scores, errors and tables, for the terminal, JSON and the report
corpus_scores   the scores of every interface, from `scored_document` and `measures`
document        one document's errors, from the modules below
gold, outcomes  Barbu's rule for a correct antecedent, and its outcome for each pronoun
spanning        Martschat & Strube's recall and precision errors
categories      what kind of pronoun or pair an error is about
causes          the step at which one of our resolvers rejected the correct antecedent
plots, notebook `Errors` as a chart and as HTML
"""

from .. import scoring as metrics
from .corpus import analyze
from .errors import CAUSES, Error, Errors, Excerpt, Proposal
from .pronoun_scores import PronounCounts, count_pronouns
from .result import Analysis
from .spanning import Tree
from .table import Rate, Table

__all__ = [
    "CAUSES",
    "Analysis",
    "Error",
    "Errors",
    "Excerpt",
    "PronounCounts",
    "Proposal",
    "Rate",
    "Table",
    "Tree",
    "analyze",
    "count_pronouns",
    "metrics",
]
