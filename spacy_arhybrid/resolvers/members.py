"""Builds, copies and serializes members by their registered names."""

import json
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from ..manifests import Files, add_manifest, encode_json, read_directory, read_manifest
from ..packaged import get_member_directory
from ..registry import coref_members
from .base import MemberState, Resolver
lazy from .classic.cogniac import Cogniac
lazy from .classic.decision_tree import DecisionTree
lazy from .classic.hobbs import Hobbs
lazy from .classic.kennedy_boguraev import KennedyBoguraev
lazy from .classic.mitkov import Mitkov
lazy from .encoder.resolver import EncoderRanker
lazy from .external import External
lazy from .neural.resolver import NeuralResolver
lazy from .ranker.nominal import Nominal
lazy from .ranker.resolver import Ranker

# Each of these is a spaCy factory too. A module is imported only when its member is built.
BUILT_IN_MEMBERS = {
    "mitkov_resolver": lambda: Mitkov(),
    "kennedy_boguraev_resolver": lambda: KennedyBoguraev(),
    "cogniac_resolver": lambda **settings: Cogniac(**settings),
    "decision_tree_resolver": lambda: DecisionTree(),
    "hobbs_resolver": lambda: Hobbs(),
    "ranker_resolver": lambda: Ranker(),
    "encoder_resolver": lambda **settings: EncoderRanker(**settings),
    "neural_resolver": lambda **settings: NeuralResolver(**settings),
    "nominal_resolver": lambda: Nominal(),
    "external_resolver": lambda **settings: External(**settings),
}
for _method, _build_member in BUILT_IN_MEMBERS.items():
    coref_members.register(_method, func=_build_member)

_PARAMETERS_FILE, _WEIGHTS_FILE = "parameters.json", "weights.safetensors"


def list_methods() -> list[str]:
    return list(coref_members.get_all())


def create_untrained_member(method: str, **settings: Any) -> Resolver:
    if method not in coref_members:
        raise ValueError(
            f"No member is registered as '{method}'. Import the code that registers it (on the "
            f"command line, with --code), or choose from: {', '.join(list_methods())}."
        )
    member = coref_members.get(method)(**settings)
    if not isinstance(member, Resolver):
        raise ValueError(f"The function '{method}' must return a Resolver, not {member!r}.")
    member.method = method
    return member


def create_member(method: str, **settings: Any) -> Resolver:
    """Return the member with its packaged weights, if it has any."""
    member = create_untrained_member(method, **settings)
    if (directory := get_member_directory(member.variant)).is_dir():
        return deserialize_member(read_directory(directory), str(directory), **settings)
    return member


def copy_member(member: Resolver, **settings: Any) -> Resolver:
    """Return a member with the same weights, and with those of `settings` that it takes."""
    overrides = {key: value for key, value in settings.items() if key in member.settings}
    copy = create_untrained_member(member.method, **member.settings | overrides)
    copy.load_state(member.get_state())
    copy.lexicon_hashes = member.lexicon_hashes
    return copy


def serialize_member(member: Resolver) -> Files:
    state = member.get_state()
    files = dict(state.files)
    try:
        if state.parameters:
            files[_PARAMETERS_FILE] = encode_json(state.parameters)
        if state.weights:
            # safetensors ignores strides, and would silently reorder a transposed or sliced array.
            weights = {name: np.asarray(array, order="C") for name, array in state.weights.items()}
            files[_WEIGHTS_FILE] = safetensors.numpy.save(weights)
        return add_manifest(
            files,
            method=member.method,
            settings=member.settings,
            lexicon=member.lexicon_hashes,
            inputs=state.inputs,
        )
    except (SafetensorError, TypeError, ValueError) as error:
        raise ValueError(
            f"The member '{member.method}' cannot be saved: {error}. Its `settings` and the "
            "`parameters` of its `get_state` must be JSON values, and its `weights` numeric arrays."
        ) from error


def deserialize_member(files: Files, origin: str, **settings: Any) -> Resolver:
    """Return the member that `serialize_member` wrote; `settings` override its own."""
    manifest = read_manifest(files, origin)
    member = create_untrained_member(manifest["method"], **manifest["settings"] | settings)
    files = {name: files[name] for name in manifest["files"]}
    parameters = json.loads(files.pop(_PARAMETERS_FILE, b"{}"))
    weights = safetensors.numpy.load(files.pop(_WEIGHTS_FILE)) if _WEIGHTS_FILE in files else {}
    member.load_state(MemberState(parameters, weights, manifest["inputs"], files))
    member.lexicon_hashes = manifest["lexicon"]
    return member
