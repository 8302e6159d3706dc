import pytest
import spacy
from typer.testing import CliRunner

from spacy_arhybrid.cli.app import app
from spacy_arhybrid.cli.resolve import command


@pytest.fixture(scope="session")
def resolver_nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("hybrid_selector")
    return nlp


@pytest.fixture
def run_resolve(resolver_nlp, monkeypatch, tmp_path):
    """Run `resolve` in a directory that contains a.txt, with a pipeline that is loaded once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "load_model", lambda name: resolver_nlp)
    # Restore the attributes that options modify.
    selector = resolver_nlp.get_pipe("hybrid_selector")
    monkeypatch.setattr(selector, "settings", selector.settings)
    monkeypatch.setattr(resolver_nlp, "max_length", resolver_nlp.max_length)
    (tmp_path / "a.txt").write_text("Daniel parked his van.")

    def invoke_command(*args, input=None):
        return CliRunner().invoke(app, ["resolve", *args], input=input, catch_exceptions=False)

    return invoke_command
