import re

import pytest

from spacy_arhybrid.discourse.views.english_words import load_english_words
from spacy_arhybrid.structure.cleaning import extract_prose
from spacy_arhybrid.structure.prose import PLACEHOLDER_PREFIX


@pytest.fixture(scope="session")
def get_prose():
    """Return a text's prose with "X" for each placeholder, or None if the text is plain prose."""

    def extract_text(text, syntax=None):
        prose = extract_prose(text, load_english_words(), syntax)
        return prose and re.sub(rf"{PLACEHOLDER_PREFIX}\d+", "X", prose.text)

    return extract_text
