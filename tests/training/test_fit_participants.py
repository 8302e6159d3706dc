from scripts.fit_participants import fit_weights, list_samples
from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse


def test_samples_follow_the_gold_and_the_weights_follow_the_samples(parse):
    doc = parse("Anna: I came. Did you?\nTom: I did.\nEva: I left.")
    anna, you, tom, eva = ((t.idx, t.idx + len(t)) for t in doc if t.text in ("I", "you"))
    gold = Supervision(Annotation.from_offsets([[anna], [you, tom], [eva]]))
    samples = list_samples(label_discourse(Discourse.from_docs([doc]), [gold]))
    addressees = [sample for sample in samples if sample[0] == "addressee"]
    assert [(features[0], label) for _, features, label in addressees] == [
        ("next, of 2", True),
        ("other, of 2", False),
    ]
    weights = fit_weights(addressees)
    assert weights["next, of 2"] > 0 > weights["other, of 2"]
