"""project.yml and its scripts, in a fresh copy that has no corpora."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest
from weasel.util import load_project_config, split_command

from scripts.run_step import expand_argument
from spacy_arhybrid import corpora

ROOT = Path(__file__).parents[1]


@pytest.fixture
def project(tmp_path):
    project_directory = tmp_path / "O'Brien's project"
    project_directory.mkdir()
    shutil.copy(ROOT / "project.yml", project_directory)
    for directory in ("assets", "scripts"):
        ignore_downloads = shutil.ignore_patterns("corpora", "downloads")
        shutil.copytree(ROOT / directory, project_directory / directory, ignore=ignore_downloads)
    return project_directory


def run_python(project, *arguments, corpora=""):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=project,
        env={**os.environ, "ARHYBRID_CORPORA": str(corpora)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def create_archive(project, name, files):
    (project / "assets" / "downloads").mkdir(exist_ok=True)
    with ZipFile(project / "assets" / "downloads" / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)


PATH_VARIABLES = ("corpora", "wordnet", "vectors", "public_text", "raw_text")


@pytest.fixture(params=[False, True], ids=["posix", "windows"])
def get_step_arguments(request, monkeypatch):
    """Return a function that lists the arguments each step receives, as weasel splits them."""
    monkeypatch.setattr("weasel.util.commands.is_windows", request.param)
    for name in PATH_VARIABLES:
        monkeypatch.delenv(f"ARHYBRID_{name.upper()}", raising=False)

    def get_arguments(overrides):
        arguments = []
        for command in load_project_config(ROOT, overrides=overrides)["commands"]:
            for step in map(split_command, command["script"]):
                is_expanded = step[1] == "scripts/run_step.py"
                arguments += map(expand_argument, step) if is_expanded else step
        return arguments

    return get_arguments


def build_expected_arguments(get_step_arguments, path):
    """Return the arguments for a path without special characters, with `path` substituted."""
    arguments = get_step_arguments({f"vars.{name}": "PATH" for name in PATH_VARIABLES})
    assert {"PATH", "--public=PATH"} <= set(arguments)
    return [argument.replace("PATH", path) for argument in arguments]


@pytest.mark.parametrize(
    "path", ["/home/o'brien/my data", "C:\\Users\\Zoë O'Brien\\new\\", r"\\nas\c$", '/a "b" 5%']
)
def test_environment_variables_reach_the_steps_intact(get_step_arguments, monkeypatch, path):
    for name in PATH_VARIABLES:
        monkeypatch.setenv(f"ARHYBRID_{name.upper()}", path)
    assert get_step_arguments({}) == build_expected_arguments(get_step_arguments, path)


@pytest.mark.parametrize("path", ["/home/o'brien/my data", "C:/Users/Zoë O'Brien"])
def test_variable_overrides_reach_the_steps_intact(get_step_arguments, path):
    overrides = {f"vars.{name}": path for name in PATH_VARIABLES}
    assert get_step_arguments(overrides) == build_expected_arguments(get_step_arguments, path)


def test_default_arguments_have_no_quotes_or_placeholders(get_step_arguments):
    arguments = get_step_arguments({})
    assert {"--public=", "/usr/share/wordnet", "assets/downloads/text/manuals"} <= set(arguments)
    assert [argument for argument in arguments if set(argument) & set("'\"{")] == []


def read_command_scripts():
    commands = load_project_config(ROOT)["commands"]
    return {command["name"]: command["script"] for command in commands}


def test_every_module_and_script_of_a_step_exists():
    steps = "\n".join(step for script in read_command_scripts().values() for step in script)
    modules, paths = re.findall(r" -m (\S+)", steps), re.findall(r"scripts/\S+\.py", steps)
    assert modules
    assert paths
    assert [module for module in modules if not find_spec(module)] == []
    assert [path for path in paths if not (ROOT / path).is_file()] == []


def test_rebuild_runs_every_step_that_writes_packaged_data():
    scripts = read_command_scripts()
    workflow = load_project_config(ROOT)["workflows"]["rebuild"]
    rebuild_steps = [step for name in workflow for step in scripts[name]]
    data_steps = [s for script in scripts.values() for s in script if "spacy_arhybrid/data" in s]
    assert data_steps
    # `train-encoder` runs the step of `train` with one more option.
    assert [s for s in data_steps if not any(r.startswith(s) for r in rebuild_steps)] == []


@pytest.mark.parametrize(
    ("dependency", "dependent"),
    [
        ("lexicon", "train-encoder"),
        ("convert", "train"),
        ("train", "tables"),
        ("train-encoder", "tables"),
        ("train-neural", "tables"),
        ("tables", "splits"),
    ],
)
def test_workflows_run_a_command_after_its_dependency(dependency, dependent):
    workflows = load_project_config(ROOT)["workflows"].values()
    matching = [names for names in workflows if {dependency, dependent} <= set(names)]
    assert matching
    assert all(names.index(dependency) < names.index(dependent) for names in matching)


def test_evaluate_needs_no_download_and_replaces_its_previous_output(project):
    (project / "metrics").mkdir()
    (project / "metrics" / "evaluate.json").write_text("{}")
    run = run_python(project, "-m", "spacy", "project", "run", "evaluate")
    assert run.returncode == 0, run.stdout
    for expected in ("manual", "mitkov", "voting", "barbu2002", "spacy project assets"):
        assert expected in run.stdout
    assert json.loads((project / "metrics" / "evaluate.json").read_text(encoding="utf-8"))


def test_a_directory_and_the_download_convert_to_the_same_splits(project):
    splits = (ROOT / "assets" / "litbank-splits.tsv").read_text(encoding="utf-8").splitlines()
    names = [line.split("\t")[0] for line in splits]
    books = {
        f"coref/conll/{name}": f"#begin document ({name}); part 0\n"
        f"{name} 0 0 Anne _ _ _ _ _ _ _ _ (0)\n\n#end document\n"
        for name in [*names, "in_no_split.conll"]
    }
    directory = project / "Anne's corpora"
    (directory / "litbank" / "coref" / "conll").mkdir(parents=True)
    for path, content in list(books.items())[:-1]:
        (directory / "litbank" / path).write_text(content, encoding="utf-8")

    def run_conversion(**environment):
        run = run_python(project, "-m", "spacy", "project", "run", "convert", **environment)
        assert run.returncode == 0, run.stdout
        assert f"from {environment.get('corpora', Path('assets/corpora'))}" in run.stdout
        return {path.stem: corpora.read(path) for path in project.glob("corpus/*.jsonl")}

    from_directory = run_conversion(corpora=directory)
    create_archive(
        project, "litbank.zip", {f"litbank-3e50db0/{path}": books[path] for path in books}
    )
    assert run_conversion() == from_directory  # The second run replaces the first run's files.
    sizes = {name: len(documents) for name, documents in from_directory.items()}
    assert sizes == {"litbank-train": 65, "litbank-dev": 10, "litbank-test": 10}


def test_only_the_needed_files_are_unpacked(project):
    expected = {"splits.md", "dep/GUM_a.conllu", "coref/ontogum/conllu/GUM_a.conllu"}
    others = {"_build/src/dep/GUM_a.conllu", "coref/gum/conll/GUM_a.conll", "xml/GUM_a.xml"}
    create_archive(project, "gum.zip", {f"gum-11.1.0/{path}": path for path in expected | others})
    run_python(project, "scripts/unpack_corpora.py", "assets/downloads", "out").check_returncode()
    gum = project / "out" / "gum"
    assert {path.relative_to(gum).as_posix() for path in gum.rglob("*.*")} == expected


def test_births_are_summed_over_states_and_years_up_to_2019(project):
    states = {
        "AK.TXT": "AK,F,1990,Robin,7\r\nAK,M,1990,Robin,5\r\nAK,F,2020,Robin,9\r\n",
        "AL.TXT": "AL,F,2019,Robin,6\r\nAL,F,1950,Ada,8\r\n",
        "StateReadMe.pdf": "%PDF",
    }
    create_archive(project, "names.zip", states)
    arguments = "scripts/count_names.py", "assets/downloads/names.zip", "names.tsv"
    run_python(project, *arguments).check_returncode()
    table = (project / "names.tsv").read_text(encoding="utf-8")
    assert table == "name\tfemale\tmale\nAda\t8\t0\nRobin\t13\t5\n"


def test_the_sample_is_the_plain_text_with_mentions_on_whole_words():
    manuals = corpora.read(ROOT / "assets" / "manual.jsonl")
    plain = (ROOT / "assets" / "manual.txt").read_text(encoding="utf-8")
    assert plain.strip().split("\n\n\n") == [manual.text for manual in manuals]
    for manual in manuals:
        padded = f" {manual.text} "
        for start, end in (mention for chain in manual.clusters for mention in chain):
            edges = padded[start : start + 2] + padded[end : end + 2]
            assert [character.isalpha() for character in edges] == [False, True, True, False]
