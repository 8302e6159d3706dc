"""`spacy.registry.coref_members`: the functions that build members, by name.

A package can also provide them through the entry-point group `spacy_coref_members`.
"""

import catalogue
import spacy

coref_members = catalogue.create("spacy", "coref_members", entry_points=True)
spacy.registry.coref_members = coref_members  # type: ignore[attr-defined]
