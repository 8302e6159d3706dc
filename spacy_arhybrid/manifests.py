"""Saved directories: files, and a manifest that says what they are and holds their hashes."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from .files import open_atomically

FORMAT_VERSION = 2
MANIFEST_NAME = "manifest.json"

# A directory's content, by relative path with forward slashes.
type Files = dict[str, bytes]


def encode_json(value: Any) -> bytes:
    return json.dumps(value, indent=2, ensure_ascii=False, default=_convert_numpy).encode() + b"\n"


def _convert_numpy(value: object) -> Any:
    if not isinstance(value, np.generic | np.ndarray):
        raise TypeError(f"JSON has no value for {value!r:.60}")
    return value.tolist()


def add_manifest(files: Files, **fields: Any) -> Files:
    hashes = {name: sha256(content).hexdigest() for name, content in files.items()}
    manifest = {"version": FORMAT_VERSION, **fields, "files": hashes}
    return files | {MANIFEST_NAME: encode_json(manifest)}


def read_manifest(files: Files, origin: str) -> dict[str, Any]:
    """Return the manifest, after checking its files. `origin` names the directory in errors."""
    try:
        manifest: dict[str, Any] = json.loads(files[MANIFEST_NAME])
        version = int(manifest["version"])
        hashes = dict(manifest["files"]) if version <= FORMAT_VERSION else {}
    except (LookupError, TypeError, ValueError) as error:
        raise build_damage_error(origin, f"{MANIFEST_NAME} is missing or invalid") from error
    check_version(version, origin)
    for name, expected_hash in hashes.items():
        if name not in files:
            raise build_damage_error(origin, f"{name} is missing")
        if sha256(files[name]).hexdigest() != expected_hash:
            raise build_damage_error(origin, f"{name} does not have the hash in {MANIFEST_NAME}")
    return manifest


def check_version(version: int, origin: str) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{origin} has format version {version}, and this spacy_arhybrid reads versions up to "
            f"{FORMAT_VERSION}. Upgrade spacy_arhybrid."
        )


def build_damage_error(origin: str, detail: str) -> ValueError:
    return ValueError(
        f"{origin} is damaged, or is no spacy_arhybrid model ({detail}). Save or train it again."
    )


def add_subdirectory(directory: str, files: Files) -> Files:
    return {f"{directory}/{name}": content for name, content in files.items()}


def get_subdirectory[Content](files: dict[str, Content], directory: str) -> dict[str, Content]:
    prefix = f"{directory}/"
    return {name[len(prefix) :]: data for name, data in files.items() if name.startswith(prefix)}


def read_directory(directory: Path) -> Files:
    paths = filter(Path.is_file, directory.rglob("*"))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def write_directory(directory: Path, files: Files) -> None:
    for name, content in files.items():
        with open_atomically(directory / name) as stream:
            stream.write(content)
