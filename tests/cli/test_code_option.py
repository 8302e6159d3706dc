"""--code imports the user's components before the pipeline is loaded."""

import subprocess
import sys
from pathlib import Path

import pytest
from documents import parse_markup, write_to_bytes
from invocation import run_command

CODE = """
from spacy.language import Language

class Logger:
    def __call__(self, doc):
        with open("calls.txt", "a") as file:
            file.write("called")
        return doc

@Language.factory("call_logger")
def create_logger(nlp, name):
    return Logger()
"""
COMMANDS = ["resolve story.txt", "analyze gold.jsonl", "evaluate gold.jsonl"]


@pytest.fixture(autouse=True)
def create_input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = parse_markup("[1 Daniel] parked [1 his] van.", "a")
    Path("gold.jsonl").write_bytes(write_to_bytes([gold], "jsonl"))
    Path("story.txt").write_text(gold.text)


def test_a_custom_component_runs_in_worker_processes():
    # The name is also that of a standard module.
    Path("my code").mkdir()
    Path("my code/code.py").write_text(CODE)
    save_model = "import spacy; nlp = spacy.load('en_core_web_sm'); nlp.add_pipe('call_logger')"
    subprocess.run([sys.executable, "-c", f"{CODE}\n{save_model}; nlp.to_disk('m')"], check=True)
    arguments = ["resolve", "story.txt", "-m", "m", "-n", "2", "--code", "my code/code.py"]
    output = subprocess.check_output([sys.executable, "-m", "spacy_arhybrid", *arguments])
    assert output == b"Daniel parked Daniel's van."
    assert Path("calls.txt").read_text() == "called"


@pytest.mark.parametrize("command", [*COMMANDS, "train gold.jsonl -o out"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "second.py is not a file. Specify the path of a Python file."),
        ("x = 1\n{}[x]", "second.py:2 could not be imported: KeyError: 1"),
        ("x = (", "second.py could not be imported: SyntaxError: '(' was never closed"),
    ],
)
def test_a_missing_or_failing_file_is_reported(command, content, message):
    Path("first.py").write_text("print('imported')")
    if content:
        Path("second.py").write_text(content)
    result = run_command(f"{command} --code first.py --code ./first.py --code second.py", 1)
    assert result.stdout == "imported\n"
    assert result.stderr.startswith(f"Error: --code {message}")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_code_file_is_never_replaced(command):
    Path("custom.py").write_text("x = 1")
    option = "--html" if command.startswith("analyze") else "-o"
    result = run_command(f"{command} --code custom.py {option} custom.py --force", 1)
    assert "custom.py is also an input" in result.stderr
