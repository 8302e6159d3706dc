"""On any text, the readers of markup and turns return ranges that are ordered and in bounds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mutation import mutate_text
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_arhybrid.discourse.dialogue import read_dialogue
from spacy_arhybrid.discourse.views.english_words import load_english_words
from spacy_arhybrid.structure.cleaning import extract_prose

VOCAB = Vocab()
SEEDS = [
    "---\ntitle: é\n---\nAnn\n===\n\n**Bo**\nShe [ran](a) `x` $y$ ![i](j) [[w]] [^1] [r][]\n\n"
    "    code()\n\n> - [x] a &amp; <b>b</b>\n\na|b\n-|-\nc|d\n\n[^1]: n\n\n[r]: /a\n<div>\nz",
    "<!doctype html><title>é</title><p a='b'>Ann<sup>1</sup> <code>x</code><br>\n<!-- c -->"
    "<li>She &lt; <script>a</script><![CDATA[d]]><svg/></p>",
    "From: Anna Berg <a@b.org>\nTo: Bo Lund, c@d.org\nSubject: x\n\nHi Bo,\nI left.\n\nBest,\n"
    "Anna\n\nOn 1 May, Bo Lund <e@f.org> wrote:\n> I came.\n>> You ran.\n> --\n> Bo\n",
    "[10:01] Anna: I left. Bo: So did I.\n**Felix (host):**\nYou ran?\n\nNote: a\nAnna 10:02\nYes",
    "WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v Anna>I left.</v>\n\n"
    "00:03.000 --> 00:04.000\n<v Bo>Hi",
    "OSLO (Newswire) - Ann was well-\nknown[1].\n\fPage 2\n\nNo he comido nada. www.a.org {{ a }}",
]
FRAGMENTS = [
    *'\t\n\r\f "\\<>[]()*_`$|~#&:-=!é😀\x00\x0b\x1c\x85\xa0\xad\u2028\ufeff',
    *["", "\r\n", "\n\n", "\n    ", "\n> ", "\n- ", "<![", "<!--", "</", "<pre>", "&#0;", "```"],
    *["&#" + "9" * 5000 + ";", "\nFrom: ", "\nAnna: ", " wrote:\n", "<v A>", "\n---\n"],
]


def check_readers(text, syntax):
    if prose := extract_prose(text, load_english_words(), syntax):
        assert len(prose.starts) == len(prose.ends) == len(prose.text)
        assert (np.diff(prose.starts) >= 0).all()
        assert ((prose.starts <= prose.ends) & (prose.ends <= len(text))).all()
    end = 0
    for turn in read_dialogue(Doc(VOCAB, [text] if text else [], [False] * bool(text))).turns:
        assert end <= turn.start <= turn.body_start <= turn.end <= len(text)
        end = turn.end


@pytest.mark.parametrize("seed", SEEDS, ids=range(len(SEEDS)))
@settings(max_examples=50, derandomize=True, deadline=None)
@given(data=st.data(), syntax=st.sampled_from([None, "markdown", "html"]))
def test_a_mutated_text_has_valid_ranges(seed, data, syntax):
    check_readers(data.draw(mutate_text(seed, FRAGMENTS)), syntax)


@pytest.mark.parametrize("template", ["<p>Ann {}</p>", "<p title={}>Ann</p>"])
def test_a_character_reference_may_have_any_length(get_prose, template):
    assert get_prose(template.format("&#" + "9" * 5000 + ";"), "html").startswith("Ann")


@pytest.mark.parametrize("label", ["<v Anna>", "Anna: "])
def test_a_cue_identifier_may_look_like_a_label(label):
    check_readers(f"WEBVTT\n\n{label}1\n00:01.000 --> 00:02.000\n{label}I left.", None)
