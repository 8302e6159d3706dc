import pytest
from parses import build_table

from spacy_arhybrid.discourse.pleonastic import Frame

THAT = "(ccomp (mark that) (nsubj Mary) left)"
TO = "(xcomp (aux to) open/VB (dobj the box))"
PLEONASTIC = [
    (Frame.MODAL_ADJECTIVE, f"(nsubj It) is/VBZ (acomp likely) {THAT} ."),
    (Frame.MODAL_ADJECTIVE, f"(nsubj It) is/VBZ (acomp easy) {TO} ."),
    (Frame.MODAL_ADJECTIVE, f"(nsubj It) is/VBZ (neg not) (acomp necessary) {TO} ."),
    (Frame.MODAL_ADJECTIVE, f"(nsubj It) (aux may/MD) be/VB (acomp easier) {TO} ."),
    (Frame.MODAL_ADJECTIVE, f"Is/VBZ (nsubj it) (acomp possible) {TO} ?"),
    (
        Frame.MODAL_ADJECTIVE,
        "(nsubj It) is/VBZ (acomp important) (advcl (mark for) (nsubj Mary) (aux to) go/VB) .",
    ),
    (Frame.EXTRAPOSED, f"(nsubj It) was (attr a pity) {THAT} ."),
    (Frame.EXTRAPOSED, f"(nsubj It) took (dobj an hour) {TO} ."),
    (Frame.COGNITIVE, f"(nsubjpass It) (auxpass is/VBZ) believed/VBN {THAT} ."),
    (Frame.RAISING, f"(nsubj It) seems/VBZ {THAT} ."),
    (Frame.RAISING, f"(nsubj It) follows/VBZ {THAT} ."),
    (Frame.RAISING, "(nsubj It) looks/VBZ (advcl (mark like) (nsubj Mary) left) ."),
    (Frame.OBJECT, f"(nsubj Keys/NNS) make/VBP (ccomp (nsubj it) easy/JJ {TO}) ."),
    (Frame.OBJECT, f"(nsubj Mary) found (dobj it) (oprd hard) {TO} ."),
    (Frame.TIME, "(nsubj It) is/VBZ (attr time (relcl (aux to) go/VB)) ."),
    (Frame.TIME, f"(nsubj It) is/VBZ (attr thanks/NNS (prep to (pobj Peter))) {THAT} ."),
    (Frame.WEATHER, "(nsubj It) (aux was) raining/VBG ."),
    (Frame.WEATHER, "(nsubj It) was (acomp dark) ."),
    (Frame.CLEFT, "(nsubj It) was (attr Mary (relcl (nsubj who/WP) left)) ."),
    (Frame.WEATHER, "(nsubj It) drizzled ."),
    (Frame.CLEFT, "(nsubj It) was (attr the baker (relcl (nsubj who/WP) called)) ."),
    (Frame.WEATHER, "(aux (nsubj It) was) snowing/VBG ."),
    (Frame.WEATHER, "(nsubj It) was (acomp cold) (advmod outside) ."),
    (Frame.TIME, "(nsubj It) is (attr 10:30/CD/TIME) ."),
    (Frame.TIME, "(nsubj It) is (attr (nummod 5) pm) ."),
    (Frame.EXPLETIVE, "(expl It/PRP) matters/VBZ ."),
]
REFERRING = [
    "(nsubj It) broke .",
    "(nsubj It) is/VBZ (acomp important) .",
    "(nsubj It) is/VBZ (acomp easy (xcomp (aux to) clean/VB)) .",
    "(nsubj It) is/VBZ (acomp (advmod too) heavy (xcomp (aux to) lift/VB (advmod safely))) .",
    "(nsubj It) is/VBZ (acomp large (advmod enough (xcomp (aux to) hold/VB (dobj a cat)))) .",
    f"(nsubj It) is/VBZ (acomp (advmod so) heavy {THAT}) .",
    f"(nsubj It) is/VBZ (acomp able {TO}) .",
    f"(nsubj It) is/VBZ (acomp ready {TO}) .",
    "(nsubj It) is/VBZ (acomp useful) (advcl (mark when) (nsubj Mary) drives/VBZ) .",
    "(nsubj It) seems/VBZ (xcomp (aux to) work/VB) .",
    "(nsubjpass It) (auxpass is/VBZ) believed/VBN (xcomp (aux to) work/VB) .",
    f"(nsubj It) says/VBZ {THAT} .",
    "(nsubj It) helps/VBZ (ccomp (nsubj Mary) sleep/VB) .",
    "(nsubj It) is/VBZ (attr a pump (relcl (nsubj that/WDT) leaks/VBZ)) .",
    "(nsubj Mary) made (dobj it) .",
    f"(nsubj (poss Its) aim) is/VBZ (acomp easy) {TO} .",
]


@pytest.mark.parametrize(("frame", "sentence"), PLEONASTIC)
def test_pleonastic_frames(frame, sentence):
    discourse = build_table(sentence)
    (it,) = discourse.pronouns
    assert discourse.frames[it] == frame
    assert discourse.pleonastic.nonzero()[0].tolist() == [it]


@pytest.mark.parametrize("sentence", REFERRING)
def test_it_refers(sentence):
    assert not build_table(sentence).pleonastic.any()
