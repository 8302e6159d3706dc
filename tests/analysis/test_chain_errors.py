import pytest
from documents import list_edges, parse_markup
from hypothesis import given
from hypothesis import strategies as st

from spacy_arhybrid.analysis import analyze, metrics
from spacy_arhybrid.corpora import Document, LinkRow

WORDS = ["Ann", "she", "pump", "it", "this", "they", "Rome", "his"] * 3
TEXT = " ".join(WORDS)
STARTS = [len(" ".join([*WORDS[:at], ""])) for at in range(len(WORDS))]
MENTIONS = [
    (STARTS[first], STARTS[last] + len(WORDS[last]))
    for first in range(len(WORDS))
    for last in range(first, min(first + 2, len(WORDS)))
]


@st.composite
def draw_document(draw):
    chains = {}
    for mention, chain in draw(
        st.dictionaries(st.sampled_from(MENTIONS), st.integers(0, 4))
    ).items():
        chains.setdefault(chain, []).append(mention)
    return Document("text", TEXT, sorted(map(sorted, chains.values())))


def find_errors(gold, system, **options):
    return analyze([gold], {"system": [system]}, **options).errors


@given(draw_document(), draw_document(), st.sampled_from(["accessibility", "closest"]))
def test_errors_number_exactly_mucs_missing_links(gold, system, tree):
    kinds = find_errors(gold, system, tree=tree).counts("kind")
    muc = metrics.count(gold, system).tallies["muc"]
    assert kinds["recall"] == muc.key - muc.recalled
    assert kinds["precision"] == muc.response - muc.correct


@given(draw_document())
def test_gold_against_itself_has_no_errors(gold):
    assert len(find_errors(gold, gold)) == 0


@given(draw_document(), draw_document())
def test_pronoun_errors_are_the_anaphors_that_success_lacks(gold, system):
    analysis = analyze([gold], {"system": [system]})
    kinds = analysis.errors.counts("kind")
    right, anaphors = analysis.pronoun_counts("system").get_fraction("success")
    assert kinds["wrong"] + kinds["unresolved"] == anaphors - right


@pytest.mark.parametrize(
    ("tree", "antecedents"),
    [("accessibility", ["Obama", "the president"]), ("closest", ["he", "the president"])],
)
def test_the_posters_example(tree, antecedents):
    gold = "[1 Obama] said [1 he] will return. Then [1 the president] and [1 his] guards left."
    system = "[1 Obama] said [1 he] will return. Then the president and his guards left."
    errors = find_errors(parse_markup(gold), parse_markup(system), tree=tree).filter(kind="recall")
    assert list_edges(errors) == list(zip(["the president", "his"], antecedents, strict=True))


def test_precision_errors_follow_a_systems_links():
    gold = parse_markup("[1 Al] left. [1 He] met [2 the cook].")
    system = parse_markup("[1 Al] left. [1 He] met [1 the cook].")
    assert list_edges(find_errors(gold, system).filter(kind="precision")) == [("the cook", "He")]
    al, he, cook = system.clusters[0]
    system.set_annotation(system.clusters, [LinkRow(he, al), LinkRow(cook, al, 0.4, "a guess")])
    (error,) = find_errors(gold, system).filter(kind="precision")
    assert (error.antecedent.text, error.confidence, error.explanation) == ("Al", 0.4, "a guess")


def test_partial_gold_has_no_precision_errors_on_unmarked_mentions():
    gold = parse_markup("[1 Al] got a pen. [1 He] lost it.", complete=False)
    assert len(find_errors(gold, parse_markup("[1 Al] got [2 a pen]. [1 He] lost [2 it]."))) == 0


def test_head_matching_ignores_mention_boundaries(parse):
    gold = parse_markup("[1 The pump in the cellar] broke. We fixed [1 the pump].")
    system = parse_markup("[1 The pump] in the cellar broke. We fixed [1 the pump].")
    assert len(find_errors(gold, system)) == 2
    assert len(find_errors(gold, system, docs=[parse(gold.text)], matching="head")) == 0


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "[1 China] grew, and [1 China's] exports rose.",
            {"pair": "name-name", "overlap": "full match", "entity_type": "GPE", "acronym": "no"},
        ),
        ("[1 The USS Cole] sailed. We saw [1 the Cole].", {"overlap": "token overlap"}),
        (
            "[1 The Federal Bureau of Investigation] called. We thanked [1 the FBI].",
            {"overlap": "none", "acronym": "yes"},
        ),
        (
            "We met [1 Mr. Papandreou], and [1 the prime minister] smiled.",
            {"pair": "noun-name", "anaphor_head": "minister", "anaphor_form": "definite"},
        ),
        (
            "We sold [1 the red pumps] because [1 pumps] are dear.",
            {"pair": "noun-noun", "head_match": "yes", "anaphor_form": "bare plural"},
        ),
        (
            "We saw [1 the man], and [1 a young airman] saw us.",
            {"head_match": "no", "anaphor_form": "indefinite"},
        ),
        ("[1 Ann left the firm], and [1 that] hurt.", {"pair": "demonstrative-verb"}),
    ],
)
def test_categories_of_a_pair(parse, marked, expected):
    gold = parse_markup(marked)
    (error,) = find_errors(gold, Document("text", gold.text), docs=[parse(gold.text)])
    assert {name: error.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("marked", "pair", "head"),
    [
        ("We saw [1 Soho] and met [1 the village] council.", "noun-name", "village"),
        ("We saw [1 America] and met [1 the United States] Congress.", "name-name", "states"),
        ("We saw [1 Soho] and met [1 its village] council.", "noun-name", "village"),
        ("We saw [1 the pumps] and sold [1 all of them].", "noun-noun", "all"),
    ],
)
def test_a_determiner_heads_only_a_phrase_that_depends_on_it(parse, marked, pair, head):
    gold = parse_markup(marked)
    errors = find_errors(gold, Document("text", gold.text), docs=[parse(gold.text)])
    (error,) = errors.filter(kind="recall")
    assert (error.get("pair"), error.get("anaphor_head")) == (pair, head)


def test_a_full_stop_tagged_as_a_name_is_no_head(parse):
    gold = parse_markup("We left [1 California] and then missed [1 Cal.] a lot")
    doc = parse(gold.text)
    name, stop = doc[-4:-2]
    assert stop.text == "."
    name.tag_ = stop.tag_ = "NNP"
    stop.head = name
    (error,) = find_errors(gold, Document("text", gold.text), docs=[doc])
    assert error.get("anaphor_head") == "cal"


def test_a_chain_of_thousands_of_mentions():
    gold = parse_markup("[1 Ann] said that [1 she] would come. " * 3000)
    system = Document("text", gold.text, [gold.clusters[0][::2], gold.clusters[0][1::2]])
    assert find_errors(gold, system).counts("kind") == {"recall": 1, "unresolved": 1}


@given(draw_document(), draw_document(), st.randoms())
def test_the_number_of_precision_errors_does_not_depend_on_the_links(gold, system, random):
    expected = find_errors(gold, system).counts("kind")["precision"]
    chains = [random.sample(chain, len(chain)) for chain in system.clusters]
    links = [LinkRow(c[i], random.choice(c[:i])) for c in chains for i in range(1, len(c))]
    system.set_annotation(system.clusters, links)
    assert find_errors(gold, system).counts("kind")["precision"] == expected
