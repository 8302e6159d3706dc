"""The learned data that ships in the package."""

import json
from pathlib import Path
from typing import Any

from .files import open_atomically
from .manifests import encode_json

DATA_DIRECTORY = Path(__file__).parent / "data"


def get_member_directory(method: str, data_directory: Path = DATA_DIRECTORY) -> Path:
    return data_directory / "members" / method


def read_packaged_tables(name: str) -> dict[str, Any]:
    state: dict[str, Any] = json.loads((DATA_DIRECTORY / "tables" / f"{name}.json").read_bytes())
    return state


def write_tables(data_directory: Path, name: str, state: dict[str, Any]) -> None:
    with open_atomically(data_directory / "tables" / f"{name}.json") as stream:
        stream.write(encode_json(state))
