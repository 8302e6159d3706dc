"""The report in a browser. What it shows is compared with what the library computed."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest
import spacy

from spacy_arhybrid import corpora
from spacy_arhybrid.analysis import analyze
from spacy_arhybrid.analysis.errors import CAUSES
from spacy_arhybrid.corpora import Document, LinkRow
from spacy_arhybrid.report import render_report

SELECTOR = "voting_selector"


@pytest.fixture(scope="module")
def analysis(parse):
    gold = corpora.read(Path(__file__).parents[2] / "assets" / "manual.jsonl")
    selector = spacy.blank("en").add_pipe(SELECTOR)
    docs = [selector(parse(document.text)) for document in gold]
    empty_outputs = [Document(document.id, document.text) for document in gold]
    categories = {"first_letter": lambda error: error.anaphor.text[0].lower()}
    return analyze(gold, {"silent": empty_outputs}, docs, members=True, categories=categories)


@pytest.fixture(scope="module")
def report(analysis):
    return render_report(analysis)


@pytest.fixture(scope="module")
def errors(analysis):
    return analysis.errors.filter(system=SELECTOR, level="pronoun")


def render_single_error(wrong, name="system", explanation=""):
    """The report of a system that links "she" to the words `wrong`, and not to Zoë."""
    text = f"😀😀 Zoë met {wrong} before 𝒳 said she left."
    zoe, other, she = ((i := text.index(w), i + len(w)) for w in ("Zoë", wrong, "she"))
    gold = Document(name, text, [[zoe, she]], genre=name)
    links = [LinkRow(she, other, 0.5, explanation)]
    system = replace(gold)
    system.set_annotation([[other, she]], links)
    return render_report(analyze([gold], {name: [system], "perfect": [gold]}, notes=[name]))


def export_csv(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_page_is_ascii_and_names_no_other_file(report):
    assert report.isascii()
    assert not re.search(r"<[^<>]* (src|href)=|@import|url\(", report)


def test_scores_and_tables_show_without_scripts(visit, expect, analysis, report):
    page = visit(report, java_script_enabled=False)
    success = analysis.score(SELECTOR, "success")
    assert success.interval
    expect(page.locator("#table-scores td").first).to_have_text(str(success))
    assert {heading.inner_text() for heading in page.locator("h2:visible").all()} == {
        table.title for table in analysis.get_tables()
    }


def test_a_bar_filters_the_list_and_the_back_button_undoes_it(visit, expect, report, errors):
    page = visit(report)
    page.get_by_role("button", name="Errors").click()
    expect(page.locator("#count")).to_have_text(f"{len(errors)} errors")
    cause, count = errors.counts("cause").most_common(1)[0]
    page.locator(f'[name="cause={cause}"]').click()
    expect(page.locator("#count")).to_have_text(f"{count} of {len(errors)} errors")
    expect(page.locator(".error", has_not_text=CAUSES[cause])).to_have_count(0)
    letter, both = errors.filter(cause=cause).counts("first_letter").most_common(1)[0]
    expect(page.locator(f'[name="first_letter={letter}"] .count')).to_have_text(str(both))
    page.go_back()
    expect(page.locator("#count")).to_have_text(f"{len(errors)} errors")


def test_the_keyboard_filters_and_keeps_the_focus(visit, expect, report, errors):
    page = visit(report, "#tab=errors")
    word = max((error.expected.text for error in errors if error.expected), key=len).split()[-1]
    page.locator("#search").press_sequentially(word.upper())
    matching = errors.filter(
        lambda e: any(
            word.lower() in p.text.lower() for p in (e.anaphor, e.antecedent, e.expected) if p
        )
    )
    expect(page.locator("#count")).to_have_text(f"{len(matching)} of {len(errors)} errors")
    first = page.locator(".bar").first
    first.press("Enter")
    expect(first).to_have_attribute("aria-pressed", "true")
    expect(first).to_be_focused()


def test_an_error_shows_each_member_s_proposal_and_reason(visit, expect, report, errors):
    rows = visit(report, "#tab=errors").locator(".error").first.locator("tbody tr")
    expect(rows).to_have_count(4)
    for row, proposal in zip(rows.all(), errors[0].proposals, strict=True):
        expect(row).to_contain_text(proposal.member)
        expect(row).to_contain_text(proposal.explanation)
        expect(row).to_contain_text(proposal.antecedent.text if proposal.antecedent else "no ante")
        expect(row.get_by_role("img")).to_have_text("✓" if proposal.right else "✗")


def test_the_list_comes_in_pages_and_the_export_has_it_all(visit, expect, analysis, report):
    page = visit(report, "#tab=errors&system=silent&level=chain")
    expect(page.locator(".error")).to_have_count(25)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".error")).to_have_count(50)
    assert [
        (row["document"], int(row["anaphor_start"]), row["pair"]) for row in export_csv(page)
    ] == [
        (error.document, error.anaphor.start_char, error.categories["pair"])
        for error in analysis.errors.filter(system="silent", level="chain")
    ]


def test_common_and_unique_errors_are_the_library_s(visit, expect, analysis, report):
    page = visit(report, "#tab=systems")
    rows = page.locator("#comparison tbody").first.locator("tr")
    for row, system in zip(rows.all(), analysis.systems, strict=True):
        groups = (
            analysis.errors.filter(system=system),
            analysis.common_errors(),
            analysis.made_only_by(system),
            analysis.fixed_only_by(system),
        )
        counts = [str(len(group.filter(level="pronoun"))) for group in groups]
        expect(row.locator("button")).to_have_text(counts)


def test_what_only_one_system_fixes_opens_as_the_other_s_errors(visit, expect):
    page = visit(render_single_error("Ann"), "#tab=systems")
    page.locator("#comparison tbody tr").nth(1).locator("button").last.click()
    expect(page.locator("#chips")).to_contain_text("not made by perfect")
    expect(page.locator(".context")).to_have_text("😀😀 Zoë met Ann before 𝒳 said she left.")


def test_phrases_are_marked_correctly_after_astral_characters(visit, expect):
    page = visit(render_single_error("the 🐈 lady"), "#tab=errors")
    expect(page.locator(".context .expected")).to_have_text("Zoë")
    expect(page.locator(".context .predicted")).to_have_text("the 🐈 lady")
    expect(page.locator(".context .anaphor")).to_have_text("she")
    page.locator(".error .link").click()
    expect(page.locator("#left-view .arh-lit")).to_have_text(["Zoë1", "she1"])
    expect(page.locator("#right-view .arh-lit")).to_have_text(["the 🐈 lady1", "she1"])
    expect(page.locator("#right-view .arh-tip")).to_contain_text("Wrong: expected “Zoë”")


def test_a_long_context_is_truncated(visit, expect):
    context = visit(
        render_single_error("Ann " + "and so on " * 500 + "Lee"), "#tab=errors"
    ).locator(".context")
    expect(context).to_contain_text("[…]")
    assert len(context.inner_text()) < 300


def test_documents_can_be_paged_and_any_two_views_compared(visit, expect, analysis, report):
    page = visit(report, "#tab=documents")
    page.get_by_label("Next document").click()
    page.get_by_label("Chains on the left").select_option(label="silent")
    expect(page.locator("#left-view .arh-summary")).to_contain_text("0 chains")
    member = analysis.systems[-1]
    page.get_by_label("Chains on the right").select_option(label=member)
    links = analysis.documents[1].systems[member].links
    expect(page.locator("#right-view [data-to][data-chain]")).to_have_count(len(links))


def test_a_perfect_system_and_an_invalid_url_hash(visit, expect):
    report = render_single_error("Ann")
    page = visit(report, "#tab=errors&system=perfect")
    expect(page.locator("#nothing")).to_have_text("No errors at this level.")
    expect(page.locator("#export")).to_be_disabled()
    page = visit(report, "#tab=documents&system=x&level=x&document=x&left=-1&right=0.5&at=x")
    expect(page.locator(".arh-text")).to_have_count(2)


def test_injected_markup_stays_text_on_every_tab(visit, expect, injection_text):
    page = visit(
        render_single_error(injection_text, injection_text, injection_text), bypass_csp=True
    )
    shows_it = {
        "scores": ".notes",
        "errors": ".context",
        "systems": "#comparison",
        "documents": "#right-view .arh-text",
        "tables": "#table-kinds",
    }
    for tab, selector in shows_it.items():
        page.locator(f"nav [value={tab}]").click()
        expect(page.locator(selector)).to_contain_text(injection_text)
    assert page.locator("img, [onmouseover]").count() == 0
    assert page.locator("script").count() == 2


def test_csv_cells_stay_text(visit):
    page = visit(render_single_error('=SUM(1,"2")\r\né', "@name", "\t-2;+3 - 4"), "#tab=errors")
    (row,) = export_csv(page)
    assert row["antecedent"] == '\'=SUM(1,"2") é'
    assert row["system"] == row["document"] == row["genre"] == "'@name"
    assert row["explanation"] == "'-2;'+3 - 4"
    assert (row["expected"], row["expected_start"], row["confidence"]) == ("Zoë", "3", "0.5")


def test_coming_back_from_a_document_finds_the_list_as_it_was(visit, expect, report):
    page = visit(report, "#tab=errors&system=silent")
    page.get_by_role("button", name="Show more").click()
    link = page.locator(".error .link").nth(40)
    link.press("Enter")
    expect(page.locator("#right-view .arh-current")).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


def test_a_member_has_only_pronoun_errors(visit, expect, analysis, report):
    member = analysis.systems[-1]
    page = visit(report, "#tab=errors&level=chain&by.kind=recall")
    page.get_by_role("button", name=member).click()
    expect(page.locator("#count")).to_have_text(
        f"{len(analysis.errors.filter(system=member))} errors"
    )
    page.get_by_role("button", name="Chains").click()
    chain_errors = analysis.errors.filter(system=SELECTOR, level="chain")
    expect(page.locator("#count")).to_have_text(f"{len(chain_errors)} errors")
