"""The members of docs/members.md: trained into the hybrid, saved, and loaded in a new process."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.numpy
from typer.testing import CliRunner

from spacy_arhybrid.cli.app import app

ROOT = Path(__file__).parents[2]
MEMBERS = ["latest_subject", "same_ticket", "best_function"]
TEXT = "Marta opened ticket 12. She fixed bug 12."


@pytest.fixture(scope="module")
def code_path(tmp_path_factory):
    page = (ROOT / "docs" / "members.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    path = tmp_path_factory.mktemp("code") / "members.py"
    path.write_text("\n".join(block for block in blocks if "coref_members" in block), "utf-8")
    return path


def run_train(corpus, code_path, output_directory, members, *options):
    arguments = [corpus, "--code", code_path, "--output", output_directory, *options]
    arguments += [f"--member={name}" for name in members]
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


@pytest.fixture(scope="module")
def trained_directory(corpus, code_path):
    result = run_train(corpus, code_path, code_path.parent / "trained", MEMBERS)
    assert result.exit_code == 0, result.output
    return code_path.parent / "trained"


def test_a_new_process_resolves_with_the_members_once_their_code_is_imported(trained_directory):
    script = f"""
import json, pytest, spacy
with pytest.raises(ValueError, match="No member is registered as 'latest_subject'.*--code"):
    spacy.load("trained")
import members
nlp = spacy.load("trained")
doc = nlp({TEXT!r})
print(json.dumps({{
    "links": {{
        name: [[link.anaphor.text, link.antecedent.text] for link in links]
        for name, links in doc._.resolver_links.items()
    }},
    "explanations": {{link.anaphor.text: link.explanation for link in doc._.antecedent_links}},
    "referent": doc[5]._.referent.text,
    "counts": nlp.get_pipe("hybrid_selector").members["best_function"].counts.tolist(),
}}))
"""
    process = subprocess.run(
        [sys.executable, "-c", script], cwd=trained_directory.parent, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    output = json.loads(process.stdout)
    assert output["referent"] == "Marta"
    assert output["links"]["same_ticket"] == [["bug 12", "ticket 12"]]
    for name in ("latest_subject", "best_function"):
        assert output["links"][name] == [["She", "Marta"]]
        assert f"{name} supports" in output["explanations"]["She"]
    [path] = trained_directory.glob("*/members/*_best_function/weights.safetensors")
    assert output["counts"] == safetensors.numpy.load_file(path)["counts"].tolist()
    assert sum(output["counts"]) > 0


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def fit(self, examples, seed=0): pass", "`fit` but not `get_state` and `load_state`"),
        ("pass", "'incomplete' linked no pronoun.*Check its `resolve`"),
    ],
)
def test_an_incomplete_member_is_refused(corpus, tmp_path, body, message):
    (tmp_path / "members.py").write_text(f"""
import spacy, spacy_arhybrid
@spacy.registry.coref_members("incomplete")
class Incomplete(spacy_arhybrid.Resolver):
    def resolve(self, discourse): return discourse.annotate()
    {body}
""")
    result = run_train(
        corpus, tmp_path / "members.py", tmp_path / "out", ["incomplete"], "--preset=barbu2002"
    )
    assert result.exit_code == 1
    assert re.search(message, result.output)
    assert not (tmp_path / "out").exists()


def test_a_member_is_refused_with_shipped(corpus, code_path, tmp_path):
    result = run_train(corpus, code_path, tmp_path / "out", MEMBERS, "--shipped")
    assert result.exit_code == 2
    assert "--member" in result.output
