"""The README and the manual: examples print what they show, links resolve, and commands exist."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

from spacy_arhybrid.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "assets" / "README.md"]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Comment lines directly below a statement show the output since the previous such lines.
DOCUMENTED_OUTPUT = re.compile(r"^([^#\n].*\n)((?:#.*\n)+)", re.MULTILINE)
CAPTURE_OUTPUT = "__import__('sys').stdout = _output = __import__('io').StringIO()"
NEEDS_ENCODER = re.compile(r'"encoder_resolver"')


def read_page(page):
    return page.read_text(encoding="utf-8")


def parametrize_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def create_output_assertion(match):
    """Replace the comments in `match` with as many lines of code that assert that output."""
    statement, comments = match.groups()
    expected = [line[2:] for line in comments.splitlines()]
    assertion = f"assert _output.getvalue().splitlines() == {expected!r}, _output.getvalue()"
    return f"{statement}{assertion}; {CAPTURE_OUTPUT}" + "\n" * len(expected)


def insert_output_assertions(code):
    return f"{CAPTURE_OUTPUT}\n{DOCUMENTED_OUTPUT.sub(create_output_assertion, code)}"


def extract_examples(page):
    """Return the page's Python code as one script, with the page's line numbers."""
    text, script = read_page(page), ""
    for fence in FENCE.finditer(text):
        language, code = fence.groups()
        if language == "python" and (find_spec("torch") or not NEEDS_ENCODER.search(code)):
            script += "\n" * (text.count("\n", 0, fence.start()) - script.count("\n"))
            script += insert_output_assertions(code)
    return script


def extract_anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read_page(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@parametrize_pages([page for page in PAGES if extract_examples(page)])
def test_examples_print_the_documented_output(page, tmp_path):
    shutil.copytree(
        ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("corpora", "downloads")
    )
    script = tmp_path / f"{page.stem}_examples.py"
    script.write_text(extract_examples(page), encoding="utf-8")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize(("comments", "status"), [("# a\n# b\n", 0), ("# a\n", 1), ("# c\n", 1)])
def test_only_the_exact_output_passes(comments, status):
    script = insert_output_assertions(f"print('a')\nprint('b')\n{comments}")
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == status


@parametrize_pages(PAGES)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCE.sub("", read_page(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in extract_anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = read_page(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@parametrize_pages([*PAGES, ROOT / "project.yml"])
def test_commands_and_their_options_exist(page):
    commands = typer.main.get_command(app).commands
    text = read_page(page).replace("\\\n", " ")
    invocations = re.findall(
        r"(?:-m spacy_|(?<=`)|^|[$|] )arhybrid ([a-z]+)([^`|#\n]*)", text, re.M
    )
    for name, arguments in invocations:
        assert name in commands
        known_flags = {flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)}
        assert set(re.findall(r"--[a-z][\w-]*", arguments)) <= {*known_flags, "--help"}, name


def test_every_option_is_in_the_reference():
    _, *sections = re.split(r"^## (?=[a-z])", read_page(ROOT / "docs/commands.md"), flags=re.M)
    command_sections = {section.split()[0]: section for section in sections}
    shared_section = command_sections["resolve"].partition("## Options for gold data")[2]
    for name, command in typer.main.get_command(app).commands.items():
        documented_flags = set(
            re.findall(r"(?<=`)--?[a-z][\w-]*", command_sections[name] + shared_section)
        )
        flags = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
        assert {flag for flag in flags if flag.startswith("-")} <= documented_flags, name
