"""Aliases that a text states: defined terms, acronyms, "formerly", "known as" and "trading as"."""
