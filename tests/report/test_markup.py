from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from spacy_arhybrid.report.markup import Mark, render_marks
from spacy_arhybrid.report.view import View


def test_a_mention_inside_another_is_nested():
    marks = [Mark(0, 3, {"id": "in"}, "1"), Mark(0, 10, {"id": "out"}, "2")]
    assert render_marks("his mother left", marks) == (
        '<span id="out"><span id="in">his<sub>1</sub></span> mother<sub>2</sub></span> left'
    )


def test_a_crossing_mention_comes_in_pieces_with_one_label():
    marks = [Mark(0, 3, {"id": "a"}), Mark(2, 5, {"id": "b"}, "7")]
    assert render_marks("x y z", marks) == (
        '<span id="a">x <span id="b">y</span></span><span id="b"> z<sub>7</sub></span>'
    )


@given(st.text("ab <>&\"'\n😀", min_size=1), st.data())
def test_any_marks_keep_the_text_and_cover_only_their_spans(text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = data.draw(st.lists(ends, max_size=8))
    marks = [Mark(*span, {"id": f'{i}"<'}) for i, span in enumerate(spans)]
    root = ElementTree.fromstring(f"<p>{render_marks(text, marks)}</p>")
    assert "".join(root.itertext()) == text
    for mark in marks:
        pieces = [span for span in root.iter("span") if span.attrib == mark.attributes]
        assert "".join(t for p in pieces for t in p.itertext()) == text[mark.start : mark.end]


def test_thousands_of_mentions_that_all_cross_take_two_pieces_each():
    marks = [Mark(i, i + 3000, {"id": str(i)}) for i in range(3000)]
    assert render_marks("x" * 6000, marks).count("<span") < 2 * len(marks)


def test_a_chain_takes_the_number_of_the_gold_chain_that_it_overlaps_most():
    a, b, c, d, e, f, g, h, i = [(n, n + 1) for n in range(9)]
    gold = View("abcdefghi", [[a, b, c, d], [e, f, g]])
    system = View("abcdefghi", [[a, e, f], [b, c], [d, g], [h], [i]])
    root = ElementTree.fromstring(system.render(reference=gold))
    numbers = {span.text: span.get("data-chain") for span in root.iterfind(".//*[@data-at]")}
    assert [numbers[letter] for letter in "aefbcdgh"] == [*"2221133", None]
