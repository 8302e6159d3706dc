import pytest
from parses import build_doc

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse

ANN, BOB, BOTH, THEY = (0, 3), (8, 11), (0, 11), (17, 21)


@pytest.mark.parametrize(
    ("clusters", "is_labeled"), [([[BOTH, THEY]], True), ([[ANN], [BOB], [THEY]], False)]
)
def test_an_unmarked_coordination_is_no_evidence_against_a_link(clusters, is_labeled):
    doc = build_doc("(nsubj Ann/NNP (cc and) (conj Bob/NNP)) met .", "(nsubj They) talked .")
    example = label_discourse(
        Discourse.from_docs([doc]), [Supervision(Annotation.from_offsets(clusters))]
    )
    assert example.is_labeled[example.discourse.pronouns].tolist() == [is_labeled]
