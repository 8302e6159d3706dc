"""Aliases, descriptions and the constraints on chains, on the real model."""

import re

import pytest
import spacy
from spacy.tokens import Span


def create_component(vocab, **config):
    return spacy.blank("en", vocab=vocab).add_pipe("hybrid_selector", config=config)


@pytest.fixture(scope="module", params=["fast", "balanced"])
def resolve(request, base_nlp):
    return create_component(base_nlp.vocab, preset=request.param)


def get_chain_ids(resolve, parse, marked_text):
    """Resolve a text, and return the chain id, or None, of each word that is marked with "@"."""
    doc = resolve(parse(marked_text.replace("@", "")))
    offsets = [match.start() - i for i, match in enumerate(re.finditer("@", marked_text))]
    tokens = [doc.char_span(i, i + 1, alignment_mode="expand")[0] for i in offsets]
    return [None if token._.chain is None else token._.chain.id for token in tokens]


ALIASES = [
    'Lumen Freight @Ltd (the "Carrier") agrees to this. The @Carrier shall insure the goods.',
    "Oriel @Systems, a Delaware corporation with offices in Boston, Massachusetts (“Licensor”), "
    "grants a licence. @Licensor may end it.",
    "Jon @Abara, hereinafter referred to as the Employee, starts in May. The @Employee gets a car.",
    "The @Office for Coastal Research (OCR) has a new boat. Divers from the @OCR will use it.",
    "The FTA (Fair Transit @Alliance) opposes the plan. Members of the @FTA will march.",
    "Pell Holdings @Ltd, trading as Quickwash, runs ten shops. Customers like @Quickwash.",
    "@Norvia (formerly Baltic Steel) makes rails. My father worked for Baltic @Steel.",
    "Marcus @Obi, a.k.a. Redline, plays tonight. Fans adore @Redline.",
    "Anne @Holt (née Garrick) wrote ten books. Few remember the young @Garrick.",
    "@Kiev, now called Kyiv, lies on a river. Tourists love @Kyiv.",
    'Katherine "Kit" @Dawlish runs the farm. Everyone likes @Kit.',
    "@Ferrox changed its name to Altura in 2020. Builders trust @Altura.",
    "Søren @Løkke opened the shop. Customers trusted @Lokke.",
    "We visited São @Paulo in May. Traffic in Sao @Paulo is slow.",
]
DESCRIPTIONS = [
    "@Aerovia cancelled forty flights on Monday. The @airline apologised.",
    "Dana @Whitlock announced a housing bill. The @senator said that rents were too high.",
    "Police arrested Jonas @Pell on Tuesday. The 61-year-@old is accused of fraud.",
    "Wildfires spread across @Sicily in July. The @island had seen no rain for months.",
    "A @ferry ran aground near the harbour. The @vessel was refloated at noon.",
    "Ines @Duarte, the mayor, opened the bridge. Later the @mayor gave a speech.",
    "Harlow Bank raised its rates. The company cited costs.\n\n"
    "Tessel @Inc. cut fifty jobs. The @company blamed tariffs.",
]
DIFFERENT_ENTITIES = [
    "Tom @Reed sat down at a table. The @waiter brought a menu.",
    "Peter @Lang pleaded guilty on Monday. The @magistrate sentenced him to two years.",
    "Dr. @Patel entered the ward. The @patient was asleep.",
    "Protests spread across @Paris. The @country has been divided for years.",
    "Emily @Dunn ran home. Emily was late. Mrs. @Dunn was waiting at the door.",
    "Emily @Dunn was six. Her mother, Mrs. Dunn, was forty. Mrs. @Dunn kept a shop.",
    "Peter @Holm was ten. Mr. Holm, his father, was a sailor. Mr. @Holm was often away.",
    "Katharine @Hilbery poured the tea. Mr. @Hilbery was reading.",
    "@Ardonia grows rice. Northern @Ardonia grows wheat.",
    "Air @Canada added a route. Many people fly to @Canada in summer.",
    "Otto @Lindqvist sold Lindqvist in 2019. @Lindqvist makes furniture.",
    "Adam @Brook arrived at noon. Neil @Brook came an hour later.",
    "The @University of Leeds is large. The @University of York is small.",
    "@Apollo 11 landed in July. @Apollo 12 landed in November.",
    "Ivan @Sorel started a firm called Sorel in 1990. @Sorel exports widely.",
    "Old Mr. @Penhale owned the mill. Tom @Penhale worked there. Mr. Penhale paid Tom badly.",
    "Ann @Roe, formerly Mayor of Leeds, met the new @Mayor of Leeds.",
    "Tim @Vance, formerly Acme's director, retired. @Acme grew.",
]


@pytest.mark.parametrize("text", ALIASES + DESCRIPTIONS)
def test_two_mentions_are_one_entity(resolve, parse, text):
    first, second = get_chain_ids(resolve, parse, text)
    assert first is not None
    assert first == second


@pytest.mark.parametrize("text", DIFFERENT_ENTITIES)
def test_two_mentions_are_different_entities(resolve, parse, text):
    first, second = get_chain_ids(resolve, parse, text)
    assert first is None or first != second


def test_a_redefined_term_follows_its_latest_definition(resolve, parse):
    text = (
        'Ada @Finch (the "Buyer") signs first. The @Buyer pays in May.\n\n'
        'Omar @Reyes (the "Buyer") signs second. The @Buyer pays in June.'
    )
    first, first_use, second, second_use = get_chain_ids(resolve, parse, text)
    assert first == first_use != second == second_use


def test_a_character_returns_after_five_thousand_words(resolve, parse):
    filler = "Rain fell on the hills, and the rivers rose all through that long night.\n\n" * 360
    text = f"Edmund @Thrale left home. He was sad.\n\n{filler}@Thrale came back. @He was old."
    first, *later = get_chain_ids(resolve, parse, text)
    assert first is not None
    assert later == [first, first]


MIXED_GENDERS = "Robin opened the shop. He swept the floor. She counted the money. He left."


def count_mixed_chains(doc):
    forms = [{mention.text.lower() for mention in chain} for chain in doc._.chains]
    return sum({"he", "she"} <= chain_forms for chain_forms in forms)


def test_no_chain_has_both_he_and_she(resolve, parse):
    doc = resolve(parse(MIXED_GENDERS))
    assert doc._.chains
    assert count_mixed_chains(doc) == 0


def test_genders_can_allow_both_he_and_she(base_nlp, parse):
    genders = {"he": ["Robin"], "she": ["Robin"]}
    resolve = create_component(base_nlp.vocab, preset="fast", genders=genders)
    assert count_mixed_chains(resolve(parse(MIXED_GENDERS))) == 1


def set_ids(doc, attribute, ids_by_range):
    doc.ents = [Span(doc, *bounds, "X", **{attribute: id_}) for bounds, id_ in ids_by_range.items()]
    return doc


@pytest.mark.parametrize("attribute", ["kb_id", "span_id"])
def test_equal_ids_join_and_different_ids_separate(resolve, parse, attribute):
    doc = parse("Paris is warm. Paris is small. Lutetia is old. Paris is hot.")
    ids = {(0, 1): "fr", (4, 5): "tx", (8, 9): "fr", (12, 13): "tx"}
    chains = resolve(set_ids(doc, attribute, ids))._.chains
    assert [[mention.start for mention in chain] for chain in chains] == [[0, 8], [4, 12]]


def test_nil_is_no_id(resolve, parse):
    doc = set_ids(parse("Anna called Victor."), "kb_id", {(0, 1): "NIL", (2, 3): "NIL"})
    assert not resolve(doc)._.chains


def test_an_id_belongs_to_the_whole_name_only(resolve, parse):
    doc = parse("The Bank of England met. Threadneedle Street agreed.")
    [chain] = resolve(set_ids(doc, "kb_id", {(1, 4): "boe", (6, 8): "boe"}))._.chains
    assert [mention.text for mention in chain] == ["The Bank of England", "Threadneedle Street"]


def test_an_id_on_a_pronoun_replaces_its_link(resolve, parse):
    doc = set_ids(parse("Anna met Eva. She smiled."), "span_id", {(2, 3): "eva", (4, 5): "eva"})
    assert [span.text for span in resolve(doc)[4]._.referents] == ["Eva"]


def test_a_docs_chains_do_not_depend_on_its_batch(resolve, parse):
    texts = [text.replace("@", "") for text in ALIASES + DESCRIPTIONS + DIFFERENT_ENTITIES]

    def list_chains(doc):
        return [[(mention.start, mention.end) for mention in chain] for chain in doc._.chains]

    expected = [list_chains(resolve(parse(text))) for text in texts]
    assert [list_chains(doc) for doc in resolve.pipe(map(parse, texts))] == expected


def test_barbu2002_links_no_alias(base_nlp, parse):
    resolve = create_component(base_nlp.vocab, preset="barbu2002")
    assert get_chain_ids(resolve, parse, ALIASES[0]) == [None, None]
