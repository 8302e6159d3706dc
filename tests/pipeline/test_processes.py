"""Pipelines and Docs that cross into other processes. One pipeline holds every factory."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from pipelines import LIGHT_FACTORIES, add_chains, build_pipeline, read_results
from spacy.tokens import DocBin

TEXTS = {
    "Marta lost her badge, so Peter lent her a key. Marta thanked him.": [[0, 2, 8, 12], [6, 14]],
    "The printers jammed, so Anna opened them.": [[(0, 2), 7]],
    "Anna met Eva, and she thanked her.": [[2, 5], [0, 7]],
    "The fan cooled the disk until it failed. It was old.": [[(3, 5), 6], [(0, 2), 9]],
    "Rain fell on the town.": [[(3, 5)]],
}


@pytest.fixture(scope="module")
def nlp(base_nlp):
    return build_pipeline(base_nlp.vocab, *LIGHT_FACTORIES)


@pytest.fixture
def inputs(parse):
    return [add_chains(parse(text), *chains) for text, chains in TEXTS.items()]


@pytest.fixture
def expected(nlp, inputs):
    outputs = [read_results(nlp(doc.copy())) for doc in inputs]
    assert all(outputs[0]["members"].values())
    assert any(result["errors"] for result in outputs)
    return outputs


def run_python(code, *arguments):
    """The JSON that `code` prints in a new interpreter."""
    process = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_two_processes_give_what_one_gives(nlp, inputs, expected, method, monkeypatch):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this platform cannot {method}")
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert [read_results(doc) for doc in nlp.pipe(inputs, n_process=2, batch_size=2)] == expected


def test_a_pickled_doc_keeps_its_results(nlp, inputs, expected):
    assert [
        read_results(doc) for doc in pickle.loads(pickle.dumps(list(nlp.pipe(inputs))))
    ] == expected


def test_a_program_that_only_reads_a_docbin_has_the_results(nlp, inputs, expected, tmp_path):
    DocBin(docs=nlp.pipe(inputs), store_user_data=True).to_disk(tmp_path / "docs.spacy")
    code = """
import json, sys, spacy, spacy_arhybrid
from pipelines import read_results
docs = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.vocab.Vocab())
print(json.dumps([read_results(doc) for doc in docs]))
"""
    assert run_python(code, tmp_path / "docs.spacy") == expected


def test_the_entry_point_loads_no_method_and_the_default_needs_no_extra():
    code = """
import json, sys
sys.modules["torch"] = sys.modules["transformers"] = None  # as if not installed
import spacy
spacy.blank("de")
loaded = [name for name in sys.modules if name.startswith(("spacy_arhybrid.", "scipy", "conllu"))]
nlp = spacy.blank("en")
nlp.add_pipe("hybrid_selector")
doc = nlp(spacy.tokens.Doc(
    nlp.vocab, words="Anna lost her key".split(), tags="NNP VBD PRP$ NN".split(),
    heads=[1, 1, 3, 1], deps="nsubj ROOT poss dobj".split(),
))
try:
    nlp.add_pipe("encoder_resolver")
except Exception as error:
    print(json.dumps([loaded, doc[2]._.referent.text, str(error)]))
"""
    loaded, referent, error = run_python(code)
    assert {name.split(".")[1] for name in loaded} == {
        *("annotation", "arrays", "factories", "pipeline", "pronouns", "registry")
    }
    assert referent == "Anna"
    assert "pip install" in error


def test_shards_on_dask_workers_add_up_to_the_whole(nlp, inputs):
    distributed = pytest.importorskip("distributed", reason="needs dask[distributed]")

    def count_results(shard, nlp):
        docs = nlp.pipe(DocBin().from_bytes(shard).get_docs(nlp.vocab))
        analysis = nlp.get_pipe("error_analyzer").analyze(docs)
        return (
            analysis.pronoun_counts("hybrid_selector"),
            analysis.chain_counts("hybrid_selector"),
            analysis.errors.counts(lambda error: (error.system, error.level, error.kind)),
        )

    shards = [DocBin(docs=docs).to_bytes() for docs in (inputs[:2], inputs[2:])]
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        remote = client.scatter(nlp, broadcast=True, hash=False)
        first, second = client.gather(
            [
                client.submit(count_results, shard, remote, workers=worker)
                for shard, worker in zip(shards, client.nthreads(), strict=True)
            ]
        )
    pronouns, chains, errors = count_results(DocBin(docs=inputs).to_bytes(), nlp)
    assert (first[0] + second[0]).scores() == pronouns.scores()
    assert (first[1] + second[1]).scores() == chains.scores()
    assert first[2] + second[2] == errors != Counter()
