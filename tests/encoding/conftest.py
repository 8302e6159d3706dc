import pytest
import spacy

from spacy_arhybrid.resolvers.encoder.backbone import Encoder, EncoderInput


@pytest.fixture(scope="session")
def encoder():
    pytest.importorskip("torch", reason="needs the `encoder` extra")
    return Encoder()


@pytest.fixture(scope="session")
def shallow_encoder(encoder):
    """Return the real encoder's first two layers, which suffice for most tests."""
    return Encoder(layers=2)


@pytest.fixture(scope="session")
def create_input():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return lambda *texts: EncoderInput.from_docs(nlp.pipe(texts))
