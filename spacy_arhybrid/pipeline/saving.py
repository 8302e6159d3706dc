"""The files in which a component saves its members and tables. None is a pickle.

manifest.json       the component's factory and settings, and the hash of every other file
tables.json         reliability and calibration tables
members/<name>/     one directory for each member, with its own manifest
lexicon/            the lexicon and word vectors that the members were trained with
"""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zlib import crc32

import srsly
from spacy.util import load_config

from ..discourse.lexicon import Lexicon, load_lexicon
from ..manifests import (
    FORMAT_VERSION,
    MANIFEST_NAME,
    Files,
    add_manifest,
    add_subdirectory,
    build_damage_error,
    check_version,
    encode_json,
    get_subdirectory,
    read_directory,
    read_manifest,
)
from ..resolvers import Resolver
from ..resolvers.members import deserialize_member, serialize_member
from . import format1

_TABLES_FILE, _LEXICON_DIRECTORY = "tables.json", "lexicon"


@dataclass(frozen=True)
class SavedComponent:
    factory: str
    genders: dict[str, list[str]]
    # The hash of each setting that chose the initial state, or None if they are unknown.
    setting_hashes: dict[str, int] | None
    members: dict[str, Resolver]
    # Each has a "kind" and a "state".
    tables: list[dict[str, Any]]
    lexicon: Lexicon


def serialize_component(component: SavedComponent) -> Files:
    files, directories = {_TABLES_FILE: encode_json(component.tables)}, {}
    for index, (name, member) in enumerate(component.members.items()):
        # A name may hold characters that a path cannot.
        directories[name] = f"members/{index}_{re.sub(r'\W', '_', name, flags=re.ASCII)}"
        files |= add_subdirectory(directories[name], serialize_member(member))
    if any(member.lexicon_hashes for member in component.members.values()):
        files |= add_subdirectory(_LEXICON_DIRECTORY, component.lexicon.files)
    return add_manifest(
        files,
        factory=component.factory,
        genders=component.genders,
        setting_hashes=component.setting_hashes,
        members=directories,
    )


def pack_files(files: Files) -> bytes:
    return srsly.msgpack_dumps({"version": FORMAT_VERSION, "files": files})


def unpack_component(data: bytes, origin: str) -> SavedComponent:
    """Read the result of `pack_files`, or of format 1. `origin` names the data in errors."""
    try:
        container = srsly.msgpack_loads(data)
        version = int(container["version"])
        files = dict(container["files"]) if version == FORMAT_VERSION else {}
    except (LookupError, TypeError, ValueError) as error:
        raise build_damage_error(origin, "it has no valid header") from error
    check_version(version, origin)
    if version == FORMAT_VERSION:
        return _deserialize_component(files, origin)
    return SavedComponent(**format1.migrate_component(container, origin), lexicon=load_lexicon())


def is_component_directory(directory: Path) -> bool:
    return (directory / MANIFEST_NAME).is_file() or (directory / format1.FILE_NAME).is_file()


def read_component(directory: Path) -> SavedComponent:
    if not is_component_directory(directory):
        raise build_damage_error(str(directory), f"{MANIFEST_NAME} is missing")
    if (directory / MANIFEST_NAME).is_file():
        return _deserialize_component(read_directory(directory), str(directory))
    path = directory / format1.FILE_NAME
    saved = unpack_component(path.read_bytes(), str(path))
    # Format 1 recorded the settings only in the pipeline's config.
    config = read_component_configs(directory.parent).get(directory.name)
    return replace(saved, setting_hashes=hash_settings(config) if config else None)


def read_component_configs(pipeline_directory: Path) -> dict[str, dict[str, Any]]:
    """Return each component's section of config.cfg; nothing if there is no such file."""
    path = pipeline_directory / "config.cfg"
    return load_config(path, interpolate=True).get("components", {}) if path.is_file() else {}


def hash_setting(value: Any) -> int:
    """Return a checksum of `value` that stays the same when a config file doubles each "$"."""
    return crc32(re.sub(r"\$+", "$", srsly.json_dumps(value)).encode())


def hash_settings(settings: dict[str, Any]) -> dict[str, int]:
    """Return a checksum of each setting, so that a saved component holds no local path."""
    return {key: hash_setting(value) for key, value in settings.items()}


def _deserialize_component(files: Files, origin: str) -> SavedComponent:
    manifest = read_manifest(files, origin)
    files = {name: files[name] for name in manifest["files"]}
    members = {
        name: deserialize_member(get_subdirectory(files, directory), f"{origin}/{directory}")
        for name, directory in manifest["members"].items()
    }
    return SavedComponent(
        manifest["factory"],
        manifest["genders"],
        manifest["setting_hashes"],
        members,
        json.loads(files[_TABLES_FILE]),
        load_lexicon(get_subdirectory(files, _LEXICON_DIRECTORY) or None),
    )
