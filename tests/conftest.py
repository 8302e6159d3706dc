from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def base_nlp():
    """en_core_web_sm, shared by all tests: add nothing to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def parse(base_nlp):
    """Text to a new parsed Doc. Each text is parsed once."""
    parsed = {}

    def parse_once(text):
        if text not in parsed:
            parsed[text] = base_nlp(text)
        return parsed[text].copy()

    return parse_once


@pytest.fixture(scope="session")
def shared():
    """The directory of corpora and outside test cases beside the checkout."""
    directory = Path(__file__).parents[2] / "shared"
    if not directory.is_dir():
        pytest.skip("there is no ../shared directory with corpora and outside test cases")
    return directory
