"""A command that is interrupted while it writes leaves its old output whole."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from documents import parse_markup, write_to_bytes
from invocation import run_command

from spacy_arhybrid import corpora
from spacy_arhybrid.cli import output

KILLED_WRITER = """
import os, signal, sys
from pathlib import Path
from spacy_arhybrid.cli.output import open_output_file

with open_output_file(Path(sys.argv[1])) as stream:
    stream.write(b"new" * 100_000)
    stream.flush()
    os.kill(os.getpid(), signal.SIGTERM)
"""


@pytest.fixture(autouse=True)
def _write_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_bytes(
        write_to_bytes([parse_markup("[1 Ann] lost [1 her] key.")], "jsonl")
    )


@pytest.fixture
def _sigint_handler():
    """Install Python's handler, since a shell starts background jobs with SIGINT ignored."""
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous_handler)


def list_files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_terminated_process_leaves_the_old_file_and_no_other():
    Path("out.jsonl").write_text("old")
    expected = list_files()
    result = subprocess.run([sys.executable, "-c", KILLED_WRITER, "out.jsonl"], check=False)
    assert result.returncode != 0
    assert list_files() == expected


@pytest.mark.parametrize(
    ("function", "options"),
    [("write", "-o out.conll"), ("write", "-o out.conll.gz"), ("write_brat", "--to brat -o out")],
)
def test_ctrl_c_in_convert_leaves_the_old_output(monkeypatch, function, options):
    run_command(f"convert in.jsonl {options} --partial-gold")
    expected, write = list_files(), getattr(corpora, function)

    def write_and_interrupt(*args):
        write(*args)
        raise KeyboardInterrupt

    monkeypatch.setattr(corpora, function, write_and_interrupt)
    run_command(f"convert in.jsonl {options} --force", status=130)
    assert list_files() == expected


@pytest.mark.usefixtures("_sigint_handler")
def test_a_signal_between_two_renames_is_delivered_after_the_last(monkeypatch):
    run_command("convert in.jsonl --to brat -o out")
    expected = list_files()
    for path in Path("out").iterdir():
        path.write_text("old")
    replace_file = output.replace_file

    def replace_and_interrupt(*args):
        replace_file(*args)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(output, "replace_file", replace_and_interrupt)
    run_command("convert in.jsonl --to brat -o out --force", status=130)
    assert list_files() == expected
