"""The words that count as English, for the detection of other languages and of hyphenation."""

import gzip
from functools import cache

from ...structure.language import is_foreign_function_word
from ..lexicon import TABLE_FILE, load_lexicon


@cache
def load_english_words() -> frozenset[str]:
    """Return them from the packaged lexicon: a view must not depend on a component's settings."""
    lexicon = load_lexicon()
    lines = gzip.decompress(lexicon.files[TABLE_FILE]).decode().splitlines()[2:]
    words = (line.partition("\t")[0] for line in lines)
    in_wordnet = (lexicon.lemma > 0) | (lexicon.noun_class > 0) | (lexicon.verb_class > 0)
    # The other words come from a corpus, which also had "pero" and "und".
    return frozenset(
        word
        for word, is_listed in zip(words, in_wordnet[1:].tolist(), strict=True)
        if is_listed or (word.isascii() and not is_foreign_function_word(word))
    )
