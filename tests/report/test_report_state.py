"""The report's state in a browser: the baseline, filters across tabs, and the selected mention."""

import pytest
from documents import parse_markup

from spacy_arhybrid.analysis import analyze
from spacy_arhybrid.analysis.measures import CHAIN_MEASURES, PRONOUN_MEASURES
from spacy_arhybrid.corpora import Document, LinkRow
from spacy_arhybrid.report import render_report

FILLER = "Nothing happened for a long time, and the days went by. " * 120
# "It" is a mention only for the system "wrong", so the gold's view cannot select it.
MARKUP = {
    "gold": "[1 Al] met [2 Bo]. {0}[1 He] left. {0}It rained. {0}[2 She] stayed.",
    "wrong": "Al met [2 Bo]. {0}[2 He] left. {0}[2 It] rained. {0}[2 She] stayed.",
    "silent": "Al met Bo. {0}He left. {0}It rained. {0}She stayed.",
    "half": "[1 Al] met Bo. {0}[1 He] left. {0}It rained. {0}She stayed.",
}


def analyze_markup(names, ids=("first", "second"), **options):
    gold, *systems = (
        [parse_markup(MARKUP[name].format(FILLER), id) for id in ids] for name in ("gold", *names)
    )
    return analyze(gold, dict(zip(names, systems, strict=True)), **options)


@pytest.fixture(scope="module")
def analysis():
    return analyze_markup(["wrong", "silent", "half"])


@pytest.fixture(scope="module")
def report(analysis):
    return render_report(analysis)


def open_tab(page, tab):
    page.locator(f"nav [value={tab}]").click()


def test_the_reader_chooses_the_baseline(visit, expect, analysis, report):
    page = visit(report)
    rows = page.locator("#table-significance tbody tr:visible")
    expect(rows.first).to_contain_text("silent - wrong")
    page.get_by_label("Baseline").select_option("half")
    expect(rows.locator("th")).to_have_text(["wrong - half", "silent - half"] * 3)
    difference = analysis.compare("half", "silent").difference
    expect(rows.nth(1).locator("b")).to_have_text(f"{100 * difference:.1f}")
    page.reload()
    expect(page.get_by_label("Baseline")).to_have_value("half")
    page.go_back()
    expect(rows.first).to_contain_text("silent - wrong")


def test_the_analysis_sets_the_default_baseline(visit, expect):
    report = render_report(analyze_markup(["wrong", "half"], baseline="half"))
    page = visit(report, "#baseline=absent")
    expect(page.locator("#table-significance tbody th:visible").first).to_have_text("wrong - half")


def test_each_measure_has_a_visible_sentence(visit, expect, report):
    page = visit(report)
    measures = PRONOUN_MEASURES | CHAIN_MEASURES
    for measure in measures.values():
        expect(page.locator("#scores").get_by_text(measure.definition)).to_be_visible()
    expect(page.locator("#table-significance dt")).to_have_text(["difference", "p"])
    open_tab(page, "systems")
    expect(page.locator("#comparison dt")).to_contain_text(["common to all", "only it fixes"])


def test_a_change_between_wrong_and_unresolved_is_no_fix(visit, expect):
    page = visit(render_report(analyze_markup(["wrong", "silent"])), "#tab=systems")
    rows = page.locator("#comparison tbody").first.locator("tr")
    # In each of two documents, both fail on "He" and "She", and only "wrong" links "It".
    expect(rows.locator("button")).to_have_text(["6", "4", "2", "0", "4", "4", "0", "2"])
    rows.last.locator("button").last.click()
    expect(page.locator(".context .anaphor")).to_have_text(["It", "It"])


def test_no_row_has_more_common_errors_than_a_system_has(visit, expect):
    gold = parse_markup("[1 Al] saw [2 the cook]. [3 It] fell.")
    systems = {"a": "[1 Al] saw the cook. [1 It] fell.", "b": "Al saw [1 the cook]. [1 It] fell."}
    report = render_report(analyze([gold], {n: [parse_markup(m)] for n, m in systems.items()}))
    cells = visit(report, "#tab=tables").locator("#table-pairs td")
    expect(cells).to_have_text(["1", "0", "0", "0", "1", "0"])


def test_filters_hold_in_a_document_and_on_the_way_back(visit, expect, report):
    page = visit(report, "#tab=errors")
    page.locator('[name="kind=spurious"]').click()
    page.locator("#search").fill("it")
    page.locator(".error .link").first.click()
    expect(page.locator("#document-chips .chip")).to_have_text(["search: it ×", "kind: spurious ×"])
    expect(page.locator("#document option").first).to_have_text("first (1 pronoun error)")
    expect(page.get_by_role("button", name="Previous error")).to_be_disabled()
    page.get_by_role("button", name="Next error").click()
    expect(page.locator("#document")).to_have_value("second")
    expect(page.locator("#right-view .arh-current")).to_have_text("It2")
    expect(page.get_by_role("button", name="Next error")).to_be_disabled()
    page.get_by_label("Chains on the left").select_option(label="half")
    page.reload()
    page.locator("#back-to-errors").click()
    expect(page.locator("#count")).to_have_text("2 of 6 errors")
    expect(page.locator("#search")).to_have_value("it")


def test_a_filter_by_document_opens_that_document(visit, expect, report):
    page = visit(report, "#tab=errors&by.document=second")
    open_tab(page, "documents")
    expect(page.locator("#document")).to_have_value("second")


@pytest.mark.parametrize("width", [1280, 600])
def test_the_selected_mention_stays_in_view(visit, expect, report, width):
    page = visit(report, "#tab=errors&by.kind=spurious", viewport={"width": width, "height": 700})
    page.locator(".error .link").first.click()
    selected = page.locator("#right-view .arh-current")
    expect(selected).to_be_in_viewport(ratio=0.9)
    page.go_back()
    # The pointer rests on the pane that lacks the mention, while that pane scrolls.
    page.mouse.move(200, 400)
    page.go_forward()
    expect(selected).to_be_in_viewport(ratio=0.9)
    open_tab(page, "scores")
    open_tab(page, "documents")
    expect(selected).to_be_in_viewport(ratio=0.9)


def test_a_clicked_mention_survives_another_view_and_a_reload(visit, expect, report):
    page = visit(report, "#tab=documents")
    page.locator("#left-view .arh-mention", has_text="He").first.click()
    selected = page.locator("#right-view .arh-current")
    expect(selected).to_be_in_viewport()
    page.get_by_label("Chains on the right").select_option(label="half")
    expect(selected).to_have_text("He1")
    expect(selected).to_be_in_viewport()
    page.reload()
    expect(selected).to_be_in_viewport()


def test_the_panes_scroll_together_without_a_selection(visit, expect, report):
    page = visit(report, "#tab=documents")
    expect(page.locator("#right-view .arh-legend")).to_be_in_viewport()
    page.locator("#left-view").hover()
    page.mouse.wheel(0, 100_000)
    expect(page.locator("#right-view .arh-mention").last).to_be_in_viewport()


def test_ids_stay_text_and_duplicates_get_a_message(visit, expect):
    id = "a|b *c* <i>d</i> [e](f) &amp; #g=h"
    page = visit(render_report(analyze_markup(["wrong"], [id, id])))
    expect(page.locator(".notes")).to_contain_text("Ids that several documents share: 1")
    open_tab(page, "tables")
    expect(page.locator("#table-corpus tbody th")).to_have_text([id, f"{id} (2)", "all"])
    open_tab(page, "errors")
    page.locator(".error .link").last.click()
    expect(page.locator("#document")).to_have_value(f"{id} (2)")


def test_a_split_antecedent_shows_its_parts(visit, expect):
    gold = parse_markup("[1 Al] met [2 Bo] and [3 Cy]. [4 They] left.")
    (al,), (bo,), (cy,), (they,) = gold.clusters
    gold.set_annotation(gold.clusters, split_antecedents={they: [al, bo]})
    system = Document(gold.id, gold.text)
    system.set_annotation([], [LinkRow(they, al), LinkRow(they, cy)])
    page = visit(render_report(analyze([gold], {"system": [system]})), "#tab=errors")
    expect(page.locator(".error dd")).to_have_text(["Al + Cy", "Al + Bo"])
    page.locator(".error .link").click()
    expect(page.locator("#left-view .arh-lit")).to_have_text(["Al", "Bo", "They+"])
    expect(page.locator("#right-view .arh-lit")).to_have_text(["Al", "Cy", "They+"])
