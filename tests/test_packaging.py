"""The wheel, built from the sdist as a release would be."""

import configparser
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import EntryPoint
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy

import spacy_arhybrid.factories

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "spacy_arhybrid"
FIRST_USE_SCRIPT = """
import json, sys
sys.modules["torch"] = sys.modules["transformers"] = None  # as if not installed
import spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("hybrid_selector")
doc = nlp("Marta opened the door because she was cold.")
print(json.dumps({
    "referent": doc[5]._.referent.text,
    "package": sys.modules["spacy_arhybrid"].__file__,
    "modules": sorted(sys.modules),
}))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    shutil.copytree(PACKAGE, source / PACKAGE.name)
    for path in ROOT.iterdir():
        if path.is_file():
            shutil.copy(path, source)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    [path] = source.glob("dist/*.whl")
    return path


def test_the_wheel_is_pure_and_small(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    assert wheel.stat().st_size < 35_000_000


def test_the_wheel_contains_the_whole_package_and_the_credits(wheel):
    names = ZipFile(wheel).namelist()
    files = [path for path in PACKAGE.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    packaged = {name for name in names if ".dist-info/" not in name}
    assert packaged == {path.relative_to(ROOT).as_posix() for path in files}
    assert {"spacy_arhybrid/py.typed", "spacy_arhybrid/data/vectors.npy"} <= packaged
    assert {"LICENSE", "LICENSE-APACHE", "NOTICE"} <= {Path(name).name for name in names}


def test_every_factory_has_an_entry_point(wheel):
    archive, groups = ZipFile(wheel), configparser.ConfigParser()
    [name] = [name for name in archive.namelist() if name.endswith("entry_points.txt")]
    groups.read_string(archive.read(name).decode())
    declared = {
        factory: EntryPoint(factory, target, "spacy_factories").load()
        for factory, target in groups["spacy_factories"].items()
    }
    registered = spacy.registry.factories.get_all().items()
    factory_module = spacy_arhybrid.factories.__name__
    assert declared == {
        factory: make for factory, make in registered if make.__module__ == factory_module
    }


def test_the_wheel_resolves_with_no_import_extra_or_download(wheel, tmp_path):
    ZipFile(wheel).extractall(tmp_path / "site")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output(
        [sys.executable, "-c", FIRST_USE_SCRIPT], cwd=tmp_path, env=environment
    )
    result = json.loads(output)
    assert result["referent"] == "Marta"
    assert Path(result["package"]).is_relative_to(tmp_path)
    assert not {"matplotlib", "sklearn", "huggingface_hub"} & set(result["modules"])
