import io
import sys
from dataclasses import replace
from html import unescape

import pytest
import spacy

from spacy_arhybrid.analysis.errors import Error, Errors, Excerpt


def build_error(system, kind, word="it", **categories):
    phrase = Excerpt(0, len(word), word)
    return Error(system, "text", kind, phrase, phrase, None, categories)


def test_a_notebook_shows_an_error_in_its_context():
    doc = spacy.blank("en")("Ann met Bea before she left.")
    errors = Errors([Error("ours", "", "wrong", doc[4:5], doc[2:3], doc[0:1], cause="agreement")])
    html = errors._repr_html_()
    for part in ("Ann met Bea before <b", ">she</b> left.", ">Bea<", ">Ann<", "agreement removed"):
        assert part in html


def test_a_notebook_counts_every_error_and_lists_the_first():
    html = Errors([build_error("ours", "recall")] * 1000)._repr_html_()
    assert "1,000 errors" in html
    assert "<td>1000</td>" in html
    assert html.count(">it</b>") == 30
    assert "<table" not in Errors()._repr_html_()


def test_a_notebook_shows_injected_markup_as_text():
    injection_text = (
        '</script><script>alert(1)</script> "><img src=x onerror=alert(2)> &lt; {{ 7*7 }}'
    )
    html = Errors(
        [replace(build_error(injection_text, "wrong", injection_text), explanation=injection_text)]
    )._repr_html_()
    assert "<script" not in html
    assert "<img" not in html
    assert injection_text in unescape(html)


def test_each_level_has_a_chart_with_a_bar_for_each_system():
    pytest.importorskip("matplotlib")
    kinds = [("a", "wrong")] * 3 + [("_b", "wrong"), ("_b", "spurious"), ("a", "recall")]
    pronouns, chains = Errors(build_error(*kind) for kind in kinds).plot("kind").axes
    assert [label.get_text() for label in pronouns.get_yticklabels()] == ["wrong", "spurious"]
    assert [list(bars.datavalues) for bars in pronouns.containers] == [[3, 0], [1, 1]]
    assert [text.get_text() for text in pronouns.get_legend().get_texts()] == ["a", "_b"]
    assert chains.get_title("left") == "Errors at chain level by kind"


def test_a_chart_keeps_the_most_frequent_values_and_draws_dollars_as_text():
    pytest.importorskip("matplotlib")
    heads = ["$\\frac$", "$\\frac$", "cat", None, None, None]
    errors = Errors(build_error("$\\a$", "recall", anaphor_head=head) for head in heads)
    figure = errors.plot("anaphor_head", top=1)
    figure.savefig(io.BytesIO())
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["$\\frac$"]


def test_a_chart_of_nothing_says_so():
    pytest.importorskip("matplotlib")
    assert Errors().plot("cause").texts[0].get_text() == "No errors to count by cause"


def test_without_the_extra_a_chart_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[plots\]"'):
        Errors().plot()
