"""The command line, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import srsly

from spacy_arhybrid.cli.common import print_notes

from .measuring import Measurement
from .workload import Workload, cycle_documents, write_corpus

# The baseline: a program that loads the base model and parses the same texts.
PARSE = """
import sys, spacy, srsly
for doc in spacy.load(sys.argv[1]).pipe(line["text"] for line in srsly.read_jsonl("gold.jsonl")):
    pass
"""
COMMANDS = (
    "resolve gold.jsonl --output system.jsonl",
    "resolve gold.txt",
    "resolve gold.jsonl --output system.html",
    "score gold.jsonl system.jsonl",
    "analyze gold.jsonl system.jsonl",
    "analyze gold.jsonl --html report.html",
    "evaluate gold.jsonl",
)


def measure_commands(workload: Workload) -> Iterator[Measurement]:
    """Each command, against a program that loads the base model and parses the same texts."""
    with _create_gold_directory(workload) as directory:
        baseline = _time_python(directory, "-c", PARSE, workload.model)
        yield Measurement("loading and parsing", baseline, "s")
        with_model = dict.fromkeys(COMMANDS, ("--model", workload.model))
        without_model = dict.fromkeys(["convert gold.jsonl --output gold.conllu", "--help"], ())
        for command, options in (with_model | without_model).items():
            seconds = _time_command(directory, *command.split(), *options)
            yield Measurement(f"arhybrid {command}", 100 * seconds / baseline, "% of baseline")


def measure_training(workload: Workload) -> Iterator[Measurement]:
    """Training the default preset, against loading the base model and parsing."""
    if not find_spec("sklearn"):
        print_notes("Not timed: the train extra is not installed.")
        return
    with _create_gold_directory(workload) as directory:
        baseline = _time_python(directory, "-c", PARSE, workload.model)
        seconds = _time_command(
            directory, "train", "gold.jsonl", "--output", "trained", "--model", workload.model
        )
    yield Measurement("loading and parsing", baseline, "s")
    yield Measurement("arhybrid train gold.jsonl", 100 * seconds / baseline, "% of baseline")


def measure_processes(workload: Workload) -> Iterator[Measurement]:
    """Two processes against one on a large input, in wall-clock time. Needs two idle cores."""
    articles = list(islice(cycle_documents(workload.articles), 16 * len(workload.articles)))
    words = sum(len(article.text.split()) for article in articles)
    speeds = []
    with tempfile.TemporaryDirectory() as directory:
        srsly.write_jsonl(
            Path(directory, "large.jsonl"), ({"text": document.text} for document in articles)
        )
        for count in ("1", "2"):
            start = time.perf_counter()
            options = ("--n-process", count, "--model", workload.model)
            _time_command(Path(directory), "resolve", "large.jsonl", *options)
            speeds.append(words / (time.perf_counter() - start))
            yield Measurement(f"--n-process {count}, {words:,} words", speeds[-1], "words/s")
    yield Measurement("two against one", speeds[1] / speeds[0], "x", minimum=1.7)


@contextmanager
def _create_gold_directory(workload: Workload) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        write_corpus(workload.gold, directory / "gold.jsonl")
        text = "\n\n".join(document.text for document in workload.gold)
        (directory / "gold.txt").write_text(text, encoding="utf-8")
        yield directory


def _time_command(directory: Path, *arguments: str) -> float:
    return _time_python(directory, "-m", "spacy_arhybrid", *arguments)


def _time_python(directory: Path, *arguments: str) -> float:
    """Return a Python process's CPU seconds, or on Windows its wall-clock seconds."""
    before, start_time = os.times(), time.perf_counter()
    run = subprocess.run(
        [sys.executable, *arguments], cwd=directory, capture_output=True, text=True
    )
    after = os.times()
    if run.returncode:
        raise ChildProcessError(f"`python {' '.join(arguments)}` failed:\n{run.stderr}")
    if sys.platform == "win32":  # os.times() reports 0 for child processes.
        return time.perf_counter() - start_time
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system
