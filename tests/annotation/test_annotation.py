"""The annotation type and the cluster decoder."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.lang.en import English
from spacy.tokens import DocBin

from spacy_arhybrid.annotation import (
    NO_REFERENT,
    Annotation,
    LayerHeader,
    LinkRow,
    Links,
    MentionKind,
    Mentions,
    decode_links,
    read_layers,
    write_layers,
)

TEXT = "Hanna met Felix. They left, as it rained on them."
SPANS = HANNA, FELIX, THEY, IT, THEM = (0, 5), (10, 15), (17, 21), (31, 33), (44, 48)


def build_split_annotation():
    mentions = Mentions.from_spans(SPANS, {span: span for span in SPANS})
    mentions.kind[2:] = MentionKind.THIRD_PERSON
    links = Links.build([2, 2, 4, 3], [0, 1, 2, NO_REFERENT], "reason", [0.8, 0.8, 0.9, 0.7])
    return Annotation(mentions, links)


def test_a_split_antecedent_joins_no_chain():
    annotation = build_split_annotation()
    assert [row.antecedent for row in annotation.rows if row.anaphor == THEY] == [HANNA, FELIX]
    assert annotation.clusters == [[THEY, THEM]]
    assert annotation.antecedents == {THEM: THEY}
    assert annotation.referents == {}
    assert annotation.non_referential_indices.tolist() == [3]


def test_heads_split_antecedents_and_empty_referents_survive_a_docbin():
    nlp, annotation = English(), build_split_annotation()
    header = LayerHeader("mine", "resolver", "mine", {}, {}, "", [0], False, [], 0.0, 0.75)
    write_layers([doc := nlp(TEXT)], "mine", [(header, annotation)])
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [restored] = DocBin().from_bytes(data).get_docs(nlp.vocab)
    [layer] = read_layers(restored)
    assert layer.annotation.rows == [row._replace(resolver="mine") for row in annotation.rows]
    assert layer.annotation.mentions.head_start.tolist() == [start for start, _ in SPANS]
    assert layer.annotation.confidences[3] == 0.7
    statuses = [restored[index]._.anaphor_status for index in (4, 8, 11)]
    assert statuses == ["resolved", "non_referential", "resolved"]


def test_stated_chains_keep_singletons_and_override_the_links():
    annotation = Annotation.from_offsets([[THEM, THEY], [HANNA]], [LinkRow(IT, FELIX)])
    assert annotation.clusters == [[HANNA], [THEY, THEM]]
    assert annotation.rows == [LinkRow(IT, FELIX)]


def test_a_later_source_links_only_the_anaphors_that_are_still_open():
    first = Links.build([1, 2], [0, 1], non_referential=[3, 4])
    second = Links.build([0, 2, 3], [2, 0, 0])
    annotation = decode_links(Mentions.from_spans(SPANS), [first, second])
    assert annotation.antecedent_indices.tolist() == [-1, 0, 1, 0, -1]
    assert annotation.non_referential_indices.tolist() == [4]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.dictionaries(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=3))
def test_decoded_links_form_a_maximal_forest(sources):
    mentions = Mentions.from_spans([(index, index + 1) for index in range(8)])
    ranked = [Links.build(list(source), list(source.values())) for source in sources]
    annotation = decode_links(mentions, ranked)
    antecedents, roots = annotation.antecedent_indices, annotation.root_indices
    assert len(annotation.links) == np.count_nonzero(antecedents >= 0)
    assert (antecedents[roots] < 0).all()
    for anaphor, antecedent in (pair for source in sources for pair in source.items()):
        assert antecedents[anaphor] >= 0 or roots[anaphor] == roots[antecedent]
