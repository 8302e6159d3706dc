import re

import pytest
import spacy

from spacy_arhybrid import render
from spacy_arhybrid.report import stream_page

TEXT = "It rained 😀😀 when Zoë met Peter. She thanked him, and they left with those."
LINKS = [("She", "Zoë", 0.91, "the only woman"), ("him", "Peter", 0.75, "parallel roles")]
WITHOUT_SUBSCRIPTS = """element => {
    const copy = element.cloneNode(true);
    copy.querySelectorAll("sub").forEach((sub) => sub.remove());
    return copy.textContent;
}"""


@pytest.fixture
def doc(build_resolved_doc):
    return build_resolved_doc(TEXT, LINKS, unresolved=["they"], non_referential=["It"])


def get_texts(locator):
    return [element.evaluate(WITHOUT_SUBSCRIPTS) for element in locator.all()]


def test_the_result_is_a_string_that_a_notebook_shows(doc):
    html = render(doc)
    assert html._repr_html_() == html
    assert "<html" not in html
    assert render(doc, page=True).startswith("<!DOCTYPE html>")


def test_a_pipeline_s_links_are_drawn(parse):
    doc = spacy.blank("en").add_pipe("hobbs_resolver")(parse("Marta lost her badge."))
    assert 'title="her &#8594; Marta\nConfidence' in render(doc)
    assert "%\nhobbs_resolver: step" in render(doc)


def test_a_link_below_the_threshold_is_named_and_not_drawn(build_resolved_doc):
    html = render(build_resolved_doc(TEXT, LINKS, threshold=0.8))
    assert "Peter&#8221; (75%) fell below the threshold" in html
    assert html.count("data-to=") == 1


def test_an_empty_doc_has_no_chains(build_resolved_doc):
    assert "0 chains" in render(build_resolved_doc(""))


def test_a_doc_that_no_resolver_saw_is_refused():
    with pytest.raises(ValueError, match="add_pipe"):
        render(spacy.blank("en")("Marta lost her badge."))


def test_text_and_spans_are_refused_with_the_remedy(doc):
    for wrong in ("Marta lost her badge.", "", doc[:3], doc[0], None, [doc, "text"]):
        with pytest.raises(TypeError, match=r"nlp\(text\).*as_doc"):
            render(wrong)


def test_a_page_is_written_before_the_next_doc_is_read(doc):
    pieces = []

    def generate_docs():
        yield "first", doc
        assert "thanked" in "".join(pieces)
        yield "second", doc

    for piece in stream_page(generate_docs()):
        pieces.append(piece)
    assert "".join(pieces).count("<article") == 2


def test_chains_show_where_scripts_and_style_sheets_are_stripped(visit, doc):
    page = visit(re.sub(r"<(script|style)>.*?</\1>", "", render(doc), flags=re.DOTALL))
    color = "element => getComputedStyle(element).backgroundColor"
    zoe, peter, she, him = (m.evaluate(color) for m in page.locator("[data-at][data-chain]").all())
    assert zoe == she != peter == him
    assert "Zoë1 met Peter2. She1 thanked him2, and they? left" in page.inner_text(".arh-text")
    assert "91%" in page.locator("[data-to]").first.get_attribute("title")


def test_hovering_gives_confidence_and_reason(visit, expect, doc):
    page = visit(render(doc, page=True))
    expect(page.locator(".arh-arrows path")).to_have_count(2)
    page.locator("[data-to]").first.hover()
    expect(page.locator(".arh-tip")).to_be_visible()
    expect(page.locator(".arh-tip")).to_have_text(
        "She → Zoë Confidence 91% selector: the only woman"
    )
    assert get_texts(page.locator(".arh-lit")) == ["Zoë", "She"]
    page.locator("[data-flag=unresolved]").hover()
    expect(page.locator(".arh-tip")).to_contain_text("they Unresolved")
    page.mouse.move(0, 0)
    expect(page.locator(".arh-tip")).to_be_hidden()


def test_the_keyboard_walks_mentions_and_chains(visit, expect, doc):
    page = visit(render(doc, page=True))
    expect(page.get_by_label("All links")).to_be_checked()
    for key in ("Tab", "Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    assert get_texts(page.locator(".arh-current")) == ["him"]
    expect(page.locator(".arh-tip")).to_contain_text("parallel roles")
    page.keyboard.press("Escape")
    expect(page.locator(".arh-lit")).to_have_count(0)


def test_outputs_in_one_notebook_do_not_clash(visit, expect, doc):
    page = visit("<!DOCTYPE html>" + render(doc) + render(doc))
    expect(page.get_by_label("All links")).to_have_count(2)
    first, second = page.locator(".arh-view").all()
    second.locator(".arh-chain", has_text="Peter").click()
    assert get_texts(second.locator(".arh-lit")) == ["Peter", "him"]
    expect(second.locator(".arh-arrows path")).to_have_count(1)
    expect(first.locator(".arh-lit")).to_have_count(0)
    expect(first.locator(".arh-arrows path")).to_have_count(2)


@pytest.mark.parametrize("whole", [False, True])
def test_injected_markup_stays_text(visit, expect, build_resolved_doc, injection_text, whole):
    doc = build_resolved_doc(
        f"See {injection_text} before it breaks.", [("it", injection_text, 0.5, injection_text)]
    )
    doc.user_data["title"] = injection_text
    page = visit(render(doc, page=whole), bypass_csp=True)
    expect(page.get_by_label("All links")).to_be_checked()
    page.locator("[data-to]").hover()
    expect(page.locator(".arh-tip")).to_contain_text(injection_text)
    expect(page.get_by_role("heading")).to_have_text(injection_text)
    assert get_texts(page.locator(".arh-text")) == [doc.text]
    assert page.locator("img, script, [onmouseover]").count() == 1


def test_a_pronoun_inside_a_merged_token_is_not_called_unresolved(build_resolved_doc):
    doc = build_resolved_doc(
        "Marta lost her badge, and she left.", [("her", "Marta", 0.9, ""), ("she", "her", 0.8, "")]
    )
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    html = render(doc)
    assert 'title="she &#8594; Marta' in html
    assert "Unresolved" not in html


def test_a_split_antecedent_has_an_arrow_to_each_part(visit, expect, build_resolved_doc):
    links = [("they", name, 0.8, "both took part") for name in ("Zoë", "Peter")]
    page = visit(render(build_resolved_doc(TEXT, [LINKS[0], *links]), page=True))
    expect(page.locator(".arh-summary")).to_contain_text("1 split antecedent")
    expect(page.locator(".arh-arrows .arh-split")).to_have_count(2)
    page.locator(".arh-mention", has_text="they").click()
    expect(page.locator(".arh-tip")).to_contain_text("they → Zoë + Peter")
    assert get_texts(page.locator(".arh-lit")) == ["Zoë", "Peter", "they"]
