"""Every name that the docs of release 0.1.0 show can still be imported."""

import subprocess
import sys

import pytest

RELEASED_IMPORTS = [
    "from spacy_arhybrid import Chain, Edit, Edits, Error, Errors, Link, render, rewrite",
    "from spacy_arhybrid import analysis; analysis.analyze",
    "from spacy_arhybrid import corpora as c; c.Document, c.from_doc, c.pairing_notes, c.parse, "
    "c.read, c.read_system, c.to_doc, c.with_syntax, c.write",
    "from spacy_arhybrid.analysis import metrics as m; m.Counts, m.count, m.count_chains",
    "from spacy_arhybrid.analysis.report import render_report",
]


@pytest.mark.parametrize("statement", RELEASED_IMPORTS)
def test_a_released_import_works_in_a_new_interpreter(statement):
    # Reading each global resolves the lazy imports.
    script = f"{statement}\nfor name in list(globals()): eval(name)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
