"""Only `discourse/` interprets tags and dependency labels."""

import ast
from pathlib import Path

import pytest

import spacy_arhybrid

PACKAGE_DIRECTORY = Path(spacy_arhybrid.__file__).parent
# The corpus readers and the oracle copy gold trees without interpreting them.
EXEMPT_PREFIXES = ("discourse/", "corpora/", "evaluation/oracle.py")
SYNTAX_ATTRIBUTES = {"dep_", "tag_", "pos_", "dep", "tag", "morph"}


def find_syntax_reads(source):
    """Return the line numbers in `source` that read a syntax attribute or import `labels`."""
    line_numbers = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr in SYNTAX_ATTRIBUTES:
            line_numbers.append(node.lineno)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            paths = [f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names]
            if any("discourse.labels" in path for path in paths):
                line_numbers.append(node.lineno)
    return line_numbers


@pytest.mark.parametrize(
    "source",
    ["token.dep_", "from ..discourse.labels import Tag", "from ..discourse import labels"],
)
def test_a_syntax_read_is_detected(source):
    assert find_syntax_reads(source) == [1]


def test_no_module_outside_discourse_reads_syntax():
    violations = [
        f"{name}:{line_number}"
        for path in PACKAGE_DIRECTORY.rglob("*.py")
        if not (name := path.relative_to(PACKAGE_DIRECTORY).as_posix()).startswith(EXEMPT_PREFIXES)
        for line_number in find_syntax_reads(path.read_text(encoding="utf-8"))
    ]
    assert violations == []
