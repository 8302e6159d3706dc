"""From a parsed Doc to mentions, agreement, binding and candidate pairs.

Only this package reads tags and dependency labels. The modules at this level build the table.

pleonastic/    whether an "it" refers to nothing
identity/      evidence that two mentions are one entity
descriptions/  features and indicators for the resolvers
grammar/       single tokens and phrases, for rewriting and error analysis
"""

from .mentions import Function, Kind, Person
from .table import Discourse

__all__ = ["Discourse", "Function", "Kind", "Person"]
