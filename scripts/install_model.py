"""Install en_core_web_sm with spaCy's downloader or, where that fails, from conda-forge."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

MODEL = "en_core_web_sm"


def install_from_conda_forge() -> None:
    spacy_release = ".".join(version("spacy").split(".")[:2])
    with tempfile.TemporaryDirectory() as temporary_directory:
        prefix = Path(temporary_directory, "model")
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
        package = f"spacy-model-{MODEL}={spacy_release}"
        subprocess.run([*create, "--channel", "conda-forge", package], check=True)
        # With no Python in the prefix, the package and its metadata are in its root.
        for directory in (prefix / MODEL, *prefix.glob(f"{MODEL}-*.dist-info")):
            shutil.copytree(directory, Path(sysconfig.get_path("purelib"), directory.name))


def main() -> None:
    if find_spec(MODEL):
        return
    print(f"Downloading {MODEL}", flush=True)
    command = [sys.executable, "-m", "spacy", "download", MODEL]
    download = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if download.returncode == 0:
        return
    if not shutil.which("micromamba"):
        sys.exit(
            f"{download.stdout}\nspaCy could not download {MODEL}. Without access to GitHub, "
            "install micromamba and run this again: conda-forge has the model too."
        )
    print("spaCy's download failed; installing the model from conda-forge", flush=True)
    install_from_conda_forge()


if __name__ == "__main__":
    main()
