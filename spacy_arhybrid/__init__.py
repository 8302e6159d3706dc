"""Pronoun and coreference resolution for spaCy, and error analysis for any system.

spaCy imports this package whenever it builds a pipeline, so only the factories and the
extensions are registered here. Everything else loads on first use.
"""

from . import factories as factories
from . import registry as registry
from .annotation.objects import Link
from .pipeline.extensions import register_free_extensions
lazy from .analysis import Error, Errors
lazy from .discourse.chains import Chain
lazy from .report import render
lazy from .resolvers import Resolver
lazy from .rewriting import Edit, Edits, rewrite, rewrite_chunks, rewrite_messages, split_chunks

__all__ = [
    "Chain",
    "Edit",
    "Edits",
    "Error",
    "Errors",
    "Link",
    "Resolver",
    "render",
    "rewrite",
    "rewrite_chunks",
    "rewrite_messages",
    "split_chunks",
]

register_free_extensions()
