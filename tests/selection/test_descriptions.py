import numpy as np
import pytest
from parses import build_table, find_mention
from spacy.strings import get_string_id

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.discourse.identity.taxonomy import NounRelation, load_taxonomy
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse
from spacy_arhybrid.selection.descriptions import DescriptionLinker
from spacy_arhybrid.selection.predictions import Predictions, Sample
from spacy_arhybrid.training.taxonomy import number_synsets

# No rule applies: "the firm" is an object.
SENTENCES = "(nsubj Acme/NNP/ORG) grew .", "(nsubj Investors/NNS) liked (dobj the firm) ."


@pytest.mark.parametrize(
    ("noun", "other", "is_name", "expected"),
    [
        ("dog", "spaniel", False, NounRelation.HYPERNYM),
        ("spaniel", "dog", False, NounRelation.HYPONYM),
        ("automobile", "car", False, NounRelation.SYNONYM),
        ("state", "texas", True, NounRelation.HYPERNYM),
        ("engine", "car", False, NounRelation.NONE),
        ("zzyzx", "qqq", False, NounRelation.NONE),
    ],
)
def test_the_taxonomy_relates_nouns(noun, other, is_name, expected):
    taxonomy = load_taxonomy()
    rows = taxonomy.rows(np.array([get_string_id(noun), get_string_id(other)], np.uint64))
    assert taxonomy.relate_nouns(rows[:1], rows[1:], np.array([is_name])).tolist() == [expected]


def test_a_synsets_hyponyms_are_a_range_of_numbers():
    ranges = number_synsets({"animal": "", "dog": "animal", "tool": "", "pug": "dog"})
    assert ranges == {"": (0, 4), "animal": (1, 2), "dog": (2, 1), "pug": (3, 0), "tool": (4, 0)}


def test_fitted_tables_link_what_the_gold_links_and_survive_saving():
    discourse = build_table(*SENTENCES)
    rows = [find_mention(discourse, text) for text in ("Acme", "the firm")]
    gold = Annotation.from_offsets([[discourse.spans.spans[row] for row in rows]])
    sample = Sample(label_discourse(discourse, [Supervision(gold)]), Predictions({}, {}))
    linker, draft = DescriptionLinker({}), discourse.annotate()
    assert linker.link(discourse, {}, draft) is None
    linker.fit([sample], [draft])
    links = DescriptionLinker(linker.get_state()).link(discourse, {}, draft)
    assert [*links.antecedent, *links.anaphor] == rows


def test_a_table_of_another_size_is_refused():
    discourse = build_table(*SENTENCES)
    with pytest.raises(ValueError, match="'role' has 1 cells"):
        DescriptionLinker({"role": [0.0]}).link(discourse, {}, discourse.annotate())
