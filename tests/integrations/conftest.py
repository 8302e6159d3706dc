import socket

import pytest
import spacy


@pytest.fixture(scope="session")
def nlp():
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("hybrid_selector", config={"preset": "fast", "singletons": True})
    return pipeline


@pytest.fixture(autouse=True)
def forbid_connections(monkeypatch):
    def fail_on_connect(_, address):
        pytest.fail(f"A test tried to connect to {address}.")

    monkeypatch.setattr(socket.socket, "connect", fail_on_connect)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
