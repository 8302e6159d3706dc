import pytest

MARKDOWN = {
    "link": ('[Irene *Vashtel*](https://example.org "her") left.', "Irene Vashtel left."),
    "reference link": ('See [her page][x] and [x][].\n\n[x]: /a "He"\n', "See her page and x."),
    "repeated definition": ('Go.\n\n[x]: /a\n[x]: /b "He left"\n', "Go."),
    "wiki link": ("See [[anna|Anna Berg]].", "See Anna Berg."),
    "image": ("Anna ![her dog](a.png) left.", "Anna left."),
    "emphasis": ("**Anna:** _I_ ~~left~~.", "Anna: I left."),
    "fenced code": ("Run:\n```sh\nhe her\n```\nDone.", "Run:\n\nDone."),
    "unclosed fence": ("Run:\n\n~~~\nhe her", "Run:"),
    "inline code": ("The `parse` step calls `next(it)` on `it`.", "The parse step calls X on X."),
    "formula": ("Let $x_{it}$, $$it$$ or \\(it\\) vary.", "Let X, X or X vary."),
    "URL": ("See https://a.org/its_(x), or <https://a.org/her>.", "See X, or X."),
    "template": ("Hello {{ it.name }}.", "Hello X."),
    "YAML front matter": ("\ufeff---\ntitle: His dog\n---\nGo.", "\nGo."),
    "TOML front matter": ("+++\ntitle = 'His dog'\n+++\nGo.", "\nGo."),
    "CR line ends": ("---\rtitle: His dog\r---\rGo.", "\nGo."),
    "setext heading": ("Who is she?\r\n===\r\nAnna.", "# Who is she?\n\nAnna."),
    "bold line": ("**Anna Berg**\nShe left.", "Anna Berg\n\nShe left."),
    "table": ("|a|b|\n|-|-|\n|é|d|\n\nGo.", "- a\n\n- b\n\n- é\n\n- d\n\nGo."),
    "footnote": ("Anna[^1] left.\n\n[^1]: She did.", "Anna left.\n\nShe did."),
    "escapes": ("AT&amp;T \\*won\\* &notation;", "AT&T *won* &notation;"),
    "embedded HTML": ("Go <kbd>a it</kbd>.\n\n<div>\n**Anna** `it`\n</div>", "Go X.\n\nAnna X"),
    "tag as a word": ("The <script> tag and the <div> tag.", "The X tag and the X tag."),
    "voice": ("<v Anna Berg>I <i>left</i>.</v>", "<v Anna Berg>I left.</v>"),
    "quoted reply": ("Anna <a@b.org> wrote:\n> *I* left.", "Anna <a@b.org> wrote:\n> I left."),
}
HTML = {
    "blocks": ("<h2>Anna</h2>\n\n    <p>She left.<br>Go.</p>", "# Anna\n\nShe left.\nGo."),
    "list": ("<ul><li><p>one</p></li><li>two</ul>", "- one\n\n- two"),
    "script": ("<p>Go.</p><script>if (a<b) x = '<p>he</p>'</script><p>Stop.</p>", "Go.\n\nStop."),
    "code": ("<p>Use <code>a <b>it</b></code>.</p><pre>he <i>her</i></pre>", "Use X."),
    "attributes": ("<p title='he > her'>Go<!-- he -->.</p>", "Go."),
    "footnote": (
        "<p>Anna<sup><a href='#a'>[1]</a></sup> came 1<sup>st</sup>.</p>",
        "Anna came 1st.",
    ),
    "truncated": ('<!DOCTYPE html><p>Go.</p><a title="he left', "Go."),
    "unclosed script": ("<html><p>Go.<script>he = her", "Go.\n\n"),
}
PLAIN = [
    "It costs $5-$10, or US$7 and US$9.",
    "He said ``yes'' and ``no''.",
    "I don`t know and can`t say.",
    "If a<b and c>d, stop.",
    "<Anna> I left.\n<Tom> Why?",
    "[Anna]: Hello",
    "Anna left.\n\n---\nShe said: no\nand left.\n---\n\nTom came.",
    "Thanks\n--\nAnna",
    "2 * 3 * 4 is in my_long_name.",
    "# Title\n\n- one\n- two\n\n> Anna left.",
]
INDENTED_PROSE = [
    "    Anna lost her key\n\n    Tom found it",
    "Chapter 1\n\n    Anna lost her key.",
    "Intro.\n\n\tAnna lost her key and\nthen she left",
    "It is agreed:\n\n    (a) the Tenant pays her rent",
    "She wrote:\n\n    Anna lost her key. Tom found it.",
    "Minutes\n\n    Anna: I lost it\n    Tom: I found it",
]
INDENTED_CODE = [
    ("The log shows:", "The daemon closed its socket."),
    ("Example", "echo The worker lost its lock"),
    ("Try this.", "total = its_size + 1."),
    ("# Title", "Anna lost her key."),
]


@pytest.mark.parametrize(("text", "expected"), MARKDOWN.values(), ids=MARKDOWN)
def test_markdown_is_removed(get_prose, text, expected):
    assert get_prose(text) == expected


@pytest.mark.parametrize(("text", "expected"), HTML.values(), ids=HTML)
def test_html_is_removed(get_prose, text, expected):
    assert get_prose(text).strip() == expected.strip()


@pytest.mark.parametrize("text", PLAIN + INDENTED_PROSE)
def test_plain_text_has_no_markup(get_prose, text):
    assert get_prose(text) is None


@pytest.mark.parametrize(("introduction", "code"), INDENTED_CODE)
def test_indented_code_is_removed(get_prose, introduction, code):
    assert get_prose(f"{introduction}\n\n    {code}\n") == introduction


def test_indented_prose_may_have_inline_markup(get_prose):
    assert get_prose("    Anna lost *her* key.") == "Anna lost her key."


def test_a_declared_syntax_overrides_detection(get_prose):
    text = "Intro.\n\n    <b>Anna</b> lost her key."
    assert get_prose(text, "markdown") == "Intro."
    assert get_prose(text, "html") == "Intro.\n\nAnna lost her key."


def test_a_wrapped_html_heading_is_one_line(get_prose):
    html = "<h2>\n  Anna\n  Berg\n</h2><p>She runs\npayments.</p>"
    assert get_prose(html) == "# Anna Berg\n\nShe runs\npayments."
