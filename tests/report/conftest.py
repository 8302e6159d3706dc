import shutil
from itertools import count

import pytest
from spacy.lang.en import English

from spacy_arhybrid.annotation import (
    Annotation,
    LayerHeader,
    Links,
    MentionKind,
    Mentions,
    write_layers,
)

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def expect():
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML from a file. A script error, a dialog or a request for anything else fails."""
    contexts, failures, numbers = [], [], count()

    def open_page(html, address="", **options):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_text(html, encoding="ascii")
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", failures.append)
        page.on("dialog", lambda dialog: (failures.append(dialog.message), dialog.dismiss()))
        page.on(
            "console", lambda message: message.type == "error" and failures.append(message.text)
        )
        page.on(
            "request", lambda request: request.url == path.as_uri() or failures.append(request.url)
        )
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not failures


@pytest.fixture(scope="package")
def build_resolved_doc():
    """Makes a Doc with the given results. Each mention is named by words that occur only once."""
    nlp = English()

    def build_doc(text, links=(), unresolved=(), non_referential=(), threshold=0.0):
        pronouns = [*(link[0] for link in links), *unresolved, *non_referential]
        mentions = list(dict.fromkeys([*pronouns, *(link[1] for link in links)]))
        doc = nlp(text)
        starts = [f" {text}".index(f" {words}") for words in mentions]
        ends = [start + len(words) for start, words in zip(starts, mentions, strict=True)]
        kinds = [
            int(MentionKind.THIRD_PERSON if m in pronouns else MentionKind.NAME) for m in mentions
        ]
        table = Mentions.from_spans(list(zip(starts, ends, strict=True)))
        table.kind[:] = table.name_rank[:] = kinds
        stored = Links.build(
            [mentions.index(link[0]) for link in links],
            [mentions.index(link[1]) for link in links],
            [link[3] for link in links],
            [link[2] for link in links],
            [mentions.index(words) for words in non_referential],
        )
        header = LayerHeader(
            "selector", "selector", "hybrid_selector", {}, None, "", [0], False, [], threshold, 0.0
        )
        write_layers([doc], "selector", [(header, Annotation(table, stored))])
        return doc

    return build_doc


@pytest.fixture(scope="package")
def injection_text():
    """Text that would run, or fetch a file, wherever it was not escaped."""
    return (
        '</script><script>alert(1)</script> "><img src=x onerror=alert(2)> <!--<script> '
        "' onmouseover='alert(3) &lt; {{ 7*7 }}"
    )
