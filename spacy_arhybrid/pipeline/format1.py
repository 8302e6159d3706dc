"""Migrates a component that was saved in format 1: one msgpack file with unnamed inputs."""

import json
from typing import Any
from zlib import crc32

import numpy as np
import srsly

from ..manifests import build_damage_error
from ..packaged import DATA_DIRECTORY
from ..resolvers import MemberState, Resolver, create_untrained_member

FILE_NAME = "arhybrid.msgpack"


def migrate_component(container: dict[str, Any], origin: str) -> dict[str, Any]:
    """Return the fields of a `SavedComponent`, but for its lexicon."""
    payload, factory = container.get("state"), container.get("factory")
    if not (factory and isinstance(payload, bytes) and crc32(payload) == container.get("checksum")):
        raise build_damage_error(origin, "its checksum differs")
    saved = srsly.msgpack_loads(payload)
    state = saved["learned"]
    single_member = {"name": factory, "method": factory, "settings": {}, "state": state}
    return {
        "factory": factory,
        "genders": saved["genders"],
        "setting_hashes": None,
        "members": {m["name"]: migrate_member(m) for m in state.get("members", [single_member])},
        "tables": [_migrate_selector(selector) for selector in state.get("selectors", [])],
    }


def _migrate_selector(saved: dict[str, Any]) -> dict[str, Any]:
    """Return a selector that adds no links and no constraints, as the release's did not."""
    return saved | {"state": saved["state"] | {"is_extended": False}}


def migrate_member(saved: dict[str, Any]) -> Resolver:
    member, state = create_untrained_member(saved["method"], **saved["settings"]), saved["state"]
    if not state:
        return member
    # The inputs and the lexicon that the release had, which its files did not record.
    release = json.loads((DATA_DIRECTORY / "format1.json").read_bytes())
    member.lexicon_hashes = release["lexicon"]
    if "tree" in state:
        member.load_state(MemberState(parameters=state))
        return member
    weights: dict[str, np.ndarray] = {}
    for index, network in enumerate(state.get("readings") or [state["network"]]):
        for name, stored in network.items():
            values = np.frombuffer(stored["steps"], np.int8).reshape(stored["shape"])
            scales = np.frombuffer(stored["step"], "<f4").reshape(*values.shape[:-1], 1)
            weights |= {f"{index}/{name}": values, f"{index}/{name}.scale": scales}
    parameters = {"is_extended": False} if "readings" in state else {}
    member.load_state(MemberState(parameters, weights, release["inputs"][member.method]))
    return member
