import json

import numpy as np
import pytest
from documents import list_edges, parse_markup
from markdown_it import MarkdownIt

from spacy_arhybrid.analysis import PronounCounts, Table, analyze
from spacy_arhybrid.analysis.intervals import compute_bootstrap_interval, compute_paired_p_value
from spacy_arhybrid.scoring import Counts

GOLD = "[1 Al] met [2 Bea]. [1 He] waved, and [2 she] lost [2 her] hat. It rained."
FIRST = "[1 Al] met [2 Bea]. [1 He] waved, and [1 she] lost her hat. It rained."
SECOND = "[1 Al] met [2 Bea]. [2 He] waved, and [2 she] lost her hat. [1 It] rained."


def build_corpus(marked, size=2):
    return [parse_markup(marked, f"text{number}") for number in range(size)]


@pytest.fixture
def analysis(parse):
    gold = build_corpus(GOLD)
    systems = {"first": build_corpus(FIRST), "second": build_corpus(SECOND)}
    return analyze(gold, systems, [parse(document.text) for document in gold])


def get_first_text_edges(errors):
    return list_edges(errors.filter(level="pronoun", document="text0"))


def test_errors_across_systems(analysis):
    assert get_first_text_edges(analysis.common_errors()) == [("she", "He"), ("her", None)]
    assert get_first_text_edges(analysis.made_only_by("second")) == [("He", "Bea"), ("It", "Al")]
    assert get_first_text_edges(analysis.fixed_only_by("first")) == [("He", "Bea"), ("It", "Al")]
    assert get_first_text_edges(analysis.made_only_by("first")) == []


def test_set_operations_ignore_the_system(analysis):
    first, second = (analysis.errors.filter(system=s, level="pronoun") for s in analysis.systems)
    sizes = [
        len(errors) for errors in (first & second, first | second, second - first, first ^ second)
    ]
    assert sizes == [4, 8, 4, 4]


def test_grouping_by_a_misspelt_category_is_refused(analysis):
    with pytest.raises(ValueError, match="pronoun_class"):
        analysis.errors.group_by("pronoun_klass")


def test_a_custom_category():
    length = {"length": lambda error: str(len(error.anaphor.text))}
    errors = analyze(
        build_corpus(GOLD, 1), {"second": build_corpus(SECOND, 1)}, categories=length
    ).errors
    assert errors.filter(level="pronoun").counts("length") == {"2": 2, "3": 2}


def test_barbus_tables_give_each_cell_its_count(analysis):
    tables = {
        table.name: [list(map(str, row)) for row in table.rows] for table in analysis.get_tables()
    }
    assert tables["by_pronoun_class"] == [
        ["he/she", "50.0 (4)", "0.0 (4)"],
        ["possessive", "0.0 (2)", "0.0 (2)"],
    ]
    assert [row[0] for row in tables["by_function"]] == ["subject", "attributive"]
    assert tables["by_distance"] == [
        ["up to 2 NPs", "0.0 (2)", "0.0 (2)"],
        ["previous sentence", "50.0 (4)", "0.0 (4)"],
    ]
    assert tables["corpus"][-1] == ["all", "2", "24", "8", "6", "0", "4", "0", "2", "0"]


def test_the_ceiling_takes_the_best_system_for_each_pronoun():
    second = "Al met [2 Bea]. He waved, and [2 she] lost her hat. It rained."
    analysis = analyze(
        build_corpus(GOLD), {"first": build_corpus(FIRST), "second": build_corpus(second)}
    )
    assert analysis.compute_ceiling().value == 2 / 3


def test_json_holds_scores_and_records(analysis):
    data = json.loads(json.dumps(analysis.to_json()))
    assert data["scores"]["first"]["pronouns"]["success"] == 1 / 3
    assert data["errors"][0]["anaphor"] == {"start": 26, "end": 29, "text": "she"}


def test_shards_add_up_exactly():
    gold = build_corpus(GOLD, 3)
    system = [parse_markup(marked, f"text{n}") for n, marked in enumerate((FIRST, SECOND, GOLD))]
    whole, *shards = (
        analyze(gold[part], {"s": system[part]}) for part in (slice(3), slice(1), slice(1, 3))
    )
    assert sum((s.pronoun_counts("s") for s in shards), PronounCounts()) == whole.pronoun_counts(
        "s"
    )
    assert sum((s.chain_counts("s") for s in shards), Counts()) == whole.chain_counts("s")
    assert shards[0].errors + shards[1].errors == whole.errors


def test_the_bootstrap_finds_the_binomial_interval():
    counts = np.array([(1, 1), (0, 1)] * 200)
    assert compute_bootstrap_interval(counts) == pytest.approx((0.451, 0.549), abs=0.006)
    assert compute_bootstrap_interval(counts[:1]) is None


def test_the_paired_test_finds_the_sign_tests_p_value():
    right, wrong = np.array([(1, 1)] * 4), np.array([(0, 1)] * 4)
    assert compute_paired_p_value(right, wrong) == pytest.approx(2 / 2**4, abs=0.02)
    assert compute_paired_p_value(right, right) == 1


def test_comparing_two_systems():
    analysis = analyze(
        build_corpus(GOLD, 12), {"first": build_corpus(FIRST, 12), "gold": build_corpus(GOLD, 12)}
    )
    assert analysis.compare("first", "gold").difference == pytest.approx(2 / 3)
    assert analysis.compare("first", "gold", "conll").p_value < 0.01


def test_a_table_prints_no_control_characters():
    assert "\x1b" not in str(Table("heads", "Heads", ["head"], [["\x1b[2Jpump"]]))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"kind": "unresolvd"}, "Did you mean 'unresolved'"),
        ({"kind": ["wrong", "Spurious"]}, "Did you mean 'spurious'"),
        ({"cause": "agreemnt"}, "Did you mean 'agreement'"),
        ({"pair": "noun_name"}, "Did you mean 'noun-name'"),
        ({"acronym": True}, "Choose from: 'yes', 'no'"),
        ({"system": "frist"}, "Choose from: 'first', 'second'"),
        ({"document": "text9"}, "There is no document 'text9'"),
    ],
)
def test_filtering_by_an_impossible_value_is_refused(analysis, values, message):
    for errors in (analysis.errors, analysis.errors[:0], analysis.common_errors()):
        with pytest.raises(ValueError, match=message):
            errors.filter(**values)


def test_filtering_by_a_misspelt_open_value_warns(analysis):
    with pytest.warns(UserWarning, match="Did you mean 'she'"):
        assert analysis.errors.filter(anaphor_head="She") == []


def test_filtering_by_a_list_matches_any_of_its_values(analysis):
    counts = analysis.errors.counts("kind")
    errors = analysis.errors.filter(kind=["wrong", "recall"], system={"first", "second"})
    assert len(errors) == counts["wrong"] + counts["recall"] > 0


def test_a_system_without_errors_is_a_valid_filter():
    assert analyze(build_corpus(GOLD), {"s": build_corpus(GOLD)}).errors.filter(system="s") == []


def test_every_printed_measure_can_be_scored_by_its_label(analysis):
    for table in analysis.get_tables()[:2]:
        system, *cells = table.rows[0]
        scores = [analysis.score(system, label).value for label in table.columns[1:]]
        assert scores == pytest.approx([cell.value for cell in cells])
        assert list(table.definitions) == table.columns[1:]
    assert analysis.score("first", "lea") == analysis.score("first", "LEA")
    with pytest.raises(ValueError, match="'ceafe'"):
        analysis.score("first", "ceaf")


def test_a_change_between_wrong_and_unresolved_is_no_fix():
    gold = "[1 Al] met [2 Bo]. [1 He] left."
    systems = {"wrong": "Al met [2 Bo]. [2 He] left.", "silent": "Al met Bo. He left."}
    result = analyze(build_corpus(gold), {n: build_corpus(m) for n, m in systems.items()})
    assert not result.fixed_only_by("wrong")
    assert not result.fixed_only_by("silent").filter(level="pronoun")
    assert len(result.common_errors().filter(level="pronoun")) == 2


def test_no_row_has_more_common_errors_than_a_system_has():
    gold = "[1 Al] saw [2 the cook]. [3 It] fell."
    systems = {"a": "[1 Al] saw the cook. [1 It] fell.", "b": "Al saw [1 the cook]. [1 It] fell."}
    result = analyze(build_corpus(gold), {n: build_corpus(m) for n, m in systems.items()})
    (table,) = (table for table in result.get_tables() if table.name == "pairs")
    assert [row[1:] for row in table.rows] == [[2, 0, 0], [0, 2, 0]]


def test_any_system_can_be_the_baseline():
    systems = {"a": build_corpus(FIRST), "b": build_corpus(SECOND), "c": build_corpus(GOLD)}
    result = analyze(build_corpus(GOLD), systems, baseline="b")
    rows = result.to_json()["tables"]["significance"]["rows"]
    assert {row[0] for row in rows} == {"a - b", "c - b"}
    assert result.compare("c", "b").difference == -result.compare("b", "c").difference == -1
    with pytest.raises(ValueError, match="no system 'd'"):
        analyze(build_corpus(GOLD), systems, baseline="d")


def test_documents_with_one_id_get_a_message_and_distinct_errors():
    ids = ["same", "same", "same (2)"]
    gold, system = ([parse_markup(marked, id) for id in ids] for marked in (GOLD, FIRST))
    result = analyze(gold, {"system": system})
    assert "such as 'same'" in result.notes[0]
    assert list(result.errors.counts("document")) == ["same", "same (3)", "same (2)"]


@pytest.mark.parametrize(
    "text", ["a|b", "a\\|b", "*a* _b_ `c` ~~d~~", "[a](b) ![c](d)", "<b>&amp;", "GUM_news_iodine"]
)
def test_a_markdown_table_keeps_its_cells_as_text(text):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = markdown.parse(str(Table("ids", "", [text, "count"], [[text, 1]])))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert [[(part.type, part.content) for part in cell] for cell in cells] == [
        [("text", content)] for content in (text, "count", text, "1")
    ]
