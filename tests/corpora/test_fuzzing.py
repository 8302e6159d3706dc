"""On any input, a reader returns documents that every writer handles, or raises `CorpusError`."""

import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from documents import write_to_bytes
from hypothesis import given, settings
from hypothesis import strategies as st
from mutation import mutate_text

from spacy_arhybrid import corpora, scoring
from spacy_arhybrid.corpora import CorpusError

TEXT = "Ann met Bo. They left."
ANN, BO, THEY = [0, 3], [8, 10], [12, 16]
TEXT_SEEDS = {
    "a.conll": (
        "# complete = false\n#begin document (a); part 001\n"
        "a\t1\t0\tAnn\tNNP\t*\t-\t-\t-\tBo\t*\t(1|(2)\na\t1\t1\t-LRB-\t_\t*\t-\t-\t-\t-\t*\t1)\n\n"
        "a\t1\t0\tshe\tPRP\t*\t-\t-\t-\tBo\t*\t2\n#end document\n"
    ),
    "b.conll": "Ann (person-1\n#me -\nLee person-1)\n\nshe (person-1)\n",
    "a.conllu": (
        "# newdoc id = a\n# global.Entity = eid-etype-head\n# speaker = Bo\n"
        "1-2\tAnn's\t_\t_\t_\t_\t_\t_\t_\tSpacesAfter=\\n\n"
        "1\tAnn\t_\tX\t_\tA=B\t3\tdep\t_\tEntity=(e1[1/2]-person-1)(e2--2\n"
        "2\t's\t_\t_\t_\t_\t1\tcase\t_\tEntity=e2)\n2.1\t_\t_\t_\t_\t_\t_\t_\t_\tEntity=(e4)\n"
        "3\tkey\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1[2/2]-person-1)\n\n# newpar\n"
        "1\tThey\t_\t_\t_\t_\t0\troot\t_\tEntity=(e3)|SplitAnte=e1<e3,e2<e3\n\n"
    ),
    "a.tsv": (
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
        f"a\t{TEXT}\tThey\t12\tAnn\t0\tTRUE\tBo\t8\tFALSE\tu\n"
    ),
    "a.ann": (
        "T1\tPerson 0 3;8 10\tAnn Bo\nT2\tMention 8 10\nT3\tMention 12 16\tThey\n*\tEquiv T1 T2\n"
        "R1\tSplitAntecedent Arg1:T3 Arg2:T1\nR2\tSplitAntecedent Arg1:T3 Arg2:T2\n"
    ),
}
JSON_SEEDS = {
    "offsets": {
        "text": TEXT,
        "clusters": [[ANN, BO], [THEY]],
        "split_antecedents": [[THEY, [ANN, BO]]],
        "mention_heads": [[ANN, ANN]],
        "mention_types": [[ANN, "person"]],
        "mention_pieces": [[THEY, [[12, 13], [14, 16]]]],
        "speaker_turns": [[[0, 11], "Bo"]],
    },
    "trees": {
        "text": "a b",
        "predicted_clusters": [[[0, 1], [2, 3]]],
        "predicted_links": [{"anaphor": [2, 3], "antecedent": [0, 1], "confidence": 0.5}],
        "token_offsets": [[0, 1], [2, 3]],
        "sentence_starts": [0],
        "syntax": {key: ["", "x"] for key in corpora.Syntax._fields} | {"heads": [0, 0]},
    },
    "pieces": {
        "sentences": [["[CLS]", "An", "##n"], ["she"]],
        "speakers": [["-", "a", "a"], ["b"]],
        "subtoken_map": [0, 0, 0, 1],
        "clusters": [[[1, 2], [3, 3]]],
    },
    "wl-coref": {"cased_words": ["a", "b"], "sent_id": [0, 1], "span_clusters": [[[0, 1], [1, 2]]]},
    "fastcoref": {"text": ["a", "b"], "clusters": [[[0, 2], None]]},
    "stanza": [
        [{"id": 1, "text": "a", "coref_chains": [{"index": 0, "is_start": 1, "is_end": 1}]}]
    ],
}
FRAGMENTS = [
    *"\t\n\r #()|-_=<,;[]/019.\\\"'²\x00\x0b\x1c\xa0\u2028",
    *["", "\n\n", "9" * 5000, "[2/2]", "e1", "# newdoc", "#end document", "#begin document"],
]
JSON_VALUES = st.recursive(
    st.sampled_from([None, True, "", " ", "a\nb", "1", "9" * 5000, 1e300, 10**30, "\ud800"])
    | st.integers(-1, 23),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.just("id"), values),
    max_leaves=4,
)


@st.composite
def mutate_json(draw, value):
    if not isinstance(value, list | dict) or not value or draw(st.integers(0, 7)) == 7:
        return draw(JSON_VALUES)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = draw(mutate_json(value[key]))
    return copy


def check_reader(name, content):
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "a.txt").write_text(TEXT)
        Path(directory, name).write_bytes(content.encode())
        try:
            documents = corpora.read(Path(directory, name))
        except CorpusError:
            return
        for document in documents:
            assert all(0 <= start < end <= len(document.text) for start, end in document.mentions)
            scoring.count(document, document)
        for format in ("jsonl", "jsonl-tokens", "conll", "conllu", "spacy"):
            output = None
            with contextlib.suppress(CorpusError):
                output = write_to_bytes(documents, format)
            if output is not None:
                Path(directory, f"copy.{format}").write_bytes(output)
                copies = corpora.read(Path(directory, f"copy.{format}"))
                assert count_mentions(copies) >= count_mentions(documents)


def count_mentions(documents):
    return sum(len(document.mentions) for document in documents)


@pytest.mark.parametrize("name", TEXT_SEEDS)
@settings(max_examples=40)
@given(data=st.data())
def test_mutated_text_formats(name, data):
    check_reader(name, data.draw(mutate_text(TEXT_SEEDS[name], FRAGMENTS)))


@pytest.mark.parametrize("layout", JSON_SEEDS)
@settings(max_examples=40)
@given(data=st.data())
def test_mutated_json_layouts(layout, data):
    check_reader("a.jsonl", json.dumps(data.draw(mutate_json(JSON_SEEDS[layout]))))


LONG_NUMBER = "9" * 5000
# Inputs that once raised another exception than `CorpusError`.
REGRESSIONS = {
    "a feature without a value": ("a.conllu", "1\ta\t_\t_\t_\tx\t0\troot\t_\t_\n"),
    "an unpaired surrogate": ("a.jsonl", r'{"tokens": ["\ud800"], "clusters": []}'),
    "a long part number": ("a.conll", f"#begin document (a); part {LONG_NUMBER}\na -\n"),
    "a long JSON number": ("a.jsonl", f'{{"part": {LONG_NUMBER}}}'),
    "a long GAP offset": ("a.tsv", TEXT_SEEDS["a.tsv"].replace("12", LONG_NUMBER)),
    "pieces outside their mention": (
        "a.jsonl",
        json.dumps({"text": TEXT, "clusters": [[ANN]], "mention_pieces": [[ANN, [THEY, BO]]]}),
    ),
    "a blank part of a split antecedent": (
        "a.jsonl",
        json.dumps({"text": TEXT, "clusters": [], "split_antecedents": [[THEY, [ANN, [3, 4]]]]}),
    ),
}


@pytest.mark.parametrize("case", REGRESSIONS)
def test_regression(case):
    check_reader(*REGRESSIONS[case])
