"""The thinc network that scores each anaphor's candidates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self, cast

import numpy as np
from thinc.api import Model, NumpyOps
lazy from scipy.sparse import csc_array

from ...arrays import Floats, Ints, expand_ranges, renumber_rows
from ...discourse.descriptions.features import Features
from ..base import MemberState

_OPS = NumpyOps()
# This many rows fit in the processor's cache.
_CHUNK_SIZE = 4096
# Likewise for rows whose embeddings, one for each feature, are not yet summed.
_GATHER_CHUNK_SIZE = 64
# From this number of summands, a sparse product is used. It is twice as fast, but importing scipy
# takes longer than resolving a short text.
_MIN_SPARSE_SUMMAND_COUNT = 500_000


# The name and size of each input: a feature's number of categories, or a vector's width.
type Layout = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Inputs:
    """Rows of features: indices of embeddings to sum, and optional dense values."""

    categories: Ints
    layout: Layout
    dense: Any = None
    dense_layout: Layout = ()

    @classmethod
    def from_features(cls, features: Features, **dense: Floats) -> Self:
        columns, sizes = zip(*features.values(), strict=True)
        # Embedding 0 stays zero. It stands for a feature that is absent or dropped out.
        offsets = np.array((1, *sizes), dtype=np.int32).cumsum(dtype=np.int32)
        categories = np.empty((len(columns[0]), len(columns)), dtype=np.int32)
        for start in range(0, len(categories), _CHUNK_SIZE):
            rows = slice(start, start + _CHUNK_SIZE)
            stacked = np.array([column[rows] for column in columns], dtype=np.int32)
            np.add(stacked.T, offsets[:-1], out=categories[rows])
        inputs = cls(categories, tuple(zip(features, sizes, strict=True)))
        for name, values in dense.items():
            inputs = inputs.add_dense(name, values)
        return inputs

    @property
    def embedding_count(self) -> int:
        return 1 + sum(size for _, size in self.layout)

    def add_features(self, features: Features) -> Self:
        added = self.from_features(features)
        categories = np.hstack([self.categories, added.categories + self.embedding_count])
        layout = (*self.layout, ("unused", 1), *added.layout)
        return replace(self, categories=categories, layout=layout)

    def add_dense(self, name: str, values: Floats) -> Self:
        layout = (*self.dense_layout, (name, values.shape[1]))
        if self.dense is not None:
            values = np.hstack([self.dense, values], dtype=values.dtype)
        return replace(self, dense=values, dense_layout=layout)

    def __getitem__(self, rows: Ints) -> Inputs:
        dense = None if self.dense is None else self.dense.take(rows, axis=0)
        return Inputs(self.categories.take(rows, axis=0), self.layout, dense, self.dense_layout)


@dataclass(frozen=True)
class CandidateBatch:
    """Each anaphor's candidates, in order of anaphor. The network adds the "none" classes."""

    anaphors: Inputs
    candidates: Inputs
    pairs: Inputs
    # For each pair, its row of `anaphors` and its row of `candidates`.
    owner: Ints
    candidate: Ints

    @property
    def layouts(self) -> dict[str, Layout]:
        """The inputs of each weight matrix that reads any."""
        parts = {"anaphor": self.anaphors, "candidate": self.candidates, "pair": self.pairs}
        return {part: inputs.layout for part, inputs in parts.items()} | {
            f"{part} measures": inputs.dense_layout
            for part, inputs in parts.items()
            if inputs.dense_layout
        }

    def find_pair_rows(self, anaphors: Ints) -> tuple[Ints, Ints]:
        starts = self.owner.searchsorted(anaphors)
        return expand_ranges(starts, self.owner.searchsorted(anaphors, side="right") - starts)

    def select_anaphors(self, anaphors: Ints) -> CandidateBatch:
        rows, owner = self.find_pair_rows(anaphors)
        used, candidate = renumber_rows(self.candidate[rows])
        return CandidateBatch(
            self.anaphors[anaphors], self.candidates[used], self.pairs[rows], owner, candidate
        )


@dataclass(frozen=True)
class CandidateScores:
    """A value for each pair of a `CandidateBatch`, and for each anaphor's "none" classes."""

    pairs: Floats
    none: Floats


@dataclass(frozen=True)
class Dropout:
    """Dropout from a seeded generator, as thinc's own draws on numpy's global one."""

    random: np.random.Generator
    feature_rate: float
    unit_rate: float

    def sample_keep_mask(self, shape: tuple[int, ...], rate: float) -> Any:
        return self.random.integers(0, 256, shape, dtype=np.uint8) >= round(256 * rate)

    def sample_scaled_mask(self, shape: tuple[int, ...]) -> Any:
        return self.sample_keep_mask(shape, self.unit_rate) * np.float32(1 / (1 - self.unit_rate))


def build_model(weights: Mapping[str, Floats]) -> Model[Any, CandidateScores]:
    """Return a model that sums anaphor, candidate and pair embeddings under two hidden layers.

    For speed, the first two are summed once for each mention, not for each pair.
    """
    model: Model[Any, CandidateScores] = Model(
        "spacy_arhybrid.scorer", _forward, params=dict.fromkeys(weights), ops=_OPS
    )
    for name, weight in weights.items():
        model.set_param(name, cast(Any, np.asarray(weight, dtype=np.float32)))
    return model


class Network:
    """A trained model: eight bits for each weight, and the inputs that the weights belong to."""

    def __init__(self, tensors: dict[str, np.ndarray], layouts: dict[str, Layout]) -> None:
        self.tensors = tensors
        self.layouts = layouts
        # The layouts that the model was last built for, and that model.
        self._cached_model: tuple[dict[str, Layout], Model[Any, CandidateScores]] | None = None

    @classmethod
    def from_model(cls, model: Model[Any, CandidateScores], layouts: dict[str, Layout]) -> Self:
        tensors = {}
        for name in model.param_names:
            weight = np.asarray(model.get_param(name))
            scale = np.maximum(abs(weight).max(-1, keepdims=True), 1e-6) / 127
            tensors[name] = (weight / scale).round().astype(np.int8)
            tensors[f"{name}.scale"] = scale.astype(np.float32)
        return cls(tensors, layouts)

    def get_weights(self, layouts: dict[str, Layout]) -> dict[str, Floats]:
        """Return the weights, with each input's rows where `layouts` has that input."""
        weights = {
            name: tensor * self.tensors[f"{name}.scale"]
            for name, tensor in self.tensors.items()
            if not name.endswith(".scale")
        }
        for name in layouts.keys() | self.layouts.keys():
            trained, current = self.layouts.get(name, ()), layouts.get(name, ())
            if differences := set(trained) ^ set(current):
                raise ValueError(
                    "These weights were trained on other inputs than this version of "
                    f"spacy_arhybrid computes: {', '.join(sorted({n for n, _ in differences}))}. "
                    "Train them again with `arhybrid train --from-scratch`."
                )
            # An embedding table starts with one row that belongs to no input.
            sizes = [size for _, size in trained]
            leading, *blocks = np.split(
                weights[name], len(weights[name]) - np.cumsum(sizes[::-1])[::-1]
            )
            weights[name] = np.vstack([leading, *(blocks[trained.index(item)] for item in current)])
        return weights

    def _get_model(self, layouts: dict[str, Layout]) -> Model[Any, CandidateScores]:
        if self._cached_model is None or self._cached_model[0] != layouts:
            self._cached_model = layouts, build_model(self.get_weights(layouts))
        return self._cached_model[1]

    def predict(self, batch: CandidateBatch) -> CandidateScores:
        """Return the probability of each pair and of each "none" class."""
        anaphor_count, model = len(batch.anaphors.categories), self._get_model(batch.layouts)
        if len(batch.owner) <= _CHUNK_SIZE:
            return compute_softmax(batch, model.predict((batch, None)))
        bounds = np.unique([0, *batch.owner[::_CHUNK_SIZE], anaphor_count])
        parts = [
            model.predict((batch.select_anaphors(np.arange(low, high)), None))
            for low, high in pairwise(bounds)
        ]
        pairs, none = np.concatenate([p.pairs for p in parts]), np.vstack([p.none for p in parts])
        return compute_softmax(batch, CandidateScores(pairs, none))


def pack_networks(networks: Sequence[Network]) -> MemberState:
    """Return the networks as one state, in which each name starts with its network's index."""
    indexed = list(enumerate(networks))
    return MemberState(
        weights={f"{i}/{k}": v for i, network in indexed for k, v in network.tensors.items()},
        inputs={f"{i}/{k}": dict(v) for i, network in indexed for k, v in network.layouts.items()},
    )


def unpack_networks(state: MemberState) -> list[Network]:
    def select_prefixed(values: dict[str, Any], prefix: str) -> dict[str, Any]:
        return {k.removeprefix(prefix): v for k, v in values.items() if k.startswith(prefix)}

    prefixes = sorted({name.partition("/")[0] + "/" for name in state.weights})
    layouts = {name: tuple(sizes.items()) for name, sizes in state.inputs.items()}
    return [
        Network(select_prefixed(state.weights, p), select_prefixed(layouts, p)) for p in prefixes
    ]


def compute_softmax(batch: CandidateBatch, scores: CandidateScores) -> CandidateScores:
    max_scores = scores.none.max(1)
    np.maximum.at(max_scores, batch.owner, scores.pairs)
    pairs = np.exp(scores.pairs - max_scores[batch.owner])
    none = np.exp(scores.none - max_scores[:, None])
    total = none.sum(1) + np.bincount(batch.owner, pairs, len(none))
    return CandidateScores(pairs / total[batch.owner], none / total[:, None])


def _embed_inputs(
    model: Model[Any, Any], part: str, inputs: Inputs, dropout: Dropout | None
) -> tuple[Any, Callable[[Any], None]]:
    table: Any = model.get_param(part)
    categories: Any = inputs.categories
    dense = inputs.dense
    scale = 1.0
    if dropout:
        categories = categories * dropout.sample_keep_mask(categories.shape, dropout.feature_rate)
        scale = 1 / (1 - dropout.feature_rate)
    summed = _gather_and_sum(table, categories)
    if dropout:
        summed *= scale
    if dense is not None:
        dense = dense.astype(np.float32)
        if dropout:
            dense *= dropout.sample_scaled_mask(dense.shape)
        summed += dense @ model.get_param(f"{part} measures")

    def backprop(d_summed: Any) -> None:
        d_table = _sum_rows(categories, d_summed * scale, len(table))
        d_table[0] = 0
        model.inc_grad(part, d_table)
        if dense is not None:
            model.inc_grad(f"{part} measures", dense.T @ d_summed)

    return summed, backprop


def _gather_and_sum(table: Any, indices: Ints) -> Any:
    """Sum the rows of `table` that each row of `indices` lists, faster than `gather_add`."""
    if indices.size * table.shape[1] >= _MIN_SPARSE_SUMMAND_COUNT:
        return _build_indicator_matrix(indices, len(table)).T @ table
    sums = np.empty((len(indices), table.shape[1]), dtype=table.dtype)
    columns = np.ascontiguousarray(indices.T, dtype=np.intp)
    for start in range(0, len(indices), _GATHER_CHUNK_SIZE):
        rows = slice(start, start + _GATHER_CHUNK_SIZE)
        np.add.reduce(table.take(columns[:, rows], axis=0), axis=0, out=sums[rows])
    return sums


def _sum_rows(targets: Ints, values: Any, size: int) -> Any:
    """Add each row of `values` to each of the rows that `targets` lists for it."""
    return _build_indicator_matrix(targets, size) @ values


def _build_indicator_matrix(indices: Ints, row_count: int) -> csc_array:
    """Return the matrix whose column `i` has a 1 in each of the rows `indices[i]`."""
    starts = np.arange(0, indices.size + 1, indices.shape[1], dtype=indices.dtype)
    ones = np.ones(indices.size, dtype=np.float32)
    return csc_array((ones, indices.ravel(), starts), shape=(row_count, len(indices)))


def _forward(
    model: Model[Any, Any], model_input: tuple[CandidateBatch, Dropout | None], is_train: bool
) -> tuple[CandidateScores, Callable[[CandidateScores], None]]:
    batch, dropout = model_input
    product, hidden, bias, output, none = (
        np.asarray(model.get_param(name))
        for name in ("product", "hidden", "bias", "output", "none")
    )
    width, total_width = len(hidden), len(hidden) + len(product)
    anaphors, backprop_anaphors = _embed_inputs(model, "anaphor", batch.anaphors, dropout)
    candidates, backprop_candidates = _embed_inputs(model, "candidate", batch.candidates, dropout)
    first, backprop_pairs = _embed_inputs(model, "pair", batch.pairs, dropout)
    # Each block of columns is gathered separately, as contiguous operands are twice as fast.
    anaphor_factor = anaphors[:, width:total_width].take(batch.owner, axis=0)
    candidate_factor = candidates[:, width:].take(batch.candidate, axis=0)
    interaction = anaphor_factor * candidate_factor
    first += anaphors[:, :width].take(batch.owner, axis=0)
    first += candidates[:, :width].take(batch.candidate, axis=0)
    first += interaction @ product
    # `np.maximum` is three times as fast with a row of zeros as with the scalar.
    zeros = np.zeros(width, dtype=first.dtype)
    np.maximum(first, zeros, out=first)
    none_hidden = np.maximum(anaphors[:, total_width:], 0)
    mask = dropout.sample_scaled_mask(first.shape) if dropout else 1
    if dropout:
        first *= mask
    second = first @ hidden
    second += bias
    np.maximum(second, np.zeros_like(bias), out=second)

    def backprop(d_scores: CandidateScores) -> None:
        d_second = np.outer(d_scores.pairs, output) * (second > 0)
        d_first = (d_second @ hidden.T) * (first > 0) * mask
        d_interaction = d_first @ product.T
        gradients = {
            "output": d_scores.pairs @ second,
            "bias": d_second.sum(0),
            "hidden": first.T @ d_second,
            "product": interaction.T @ d_first,
            "none": none_hidden.T @ d_scores.none,
        }
        for name, gradient in gradients.items():
            model.inc_grad(name, gradient)
        backprop_pairs(d_first)
        d_candidate = np.hstack([d_first, d_interaction * anaphor_factor])
        backprop_candidates(_sum_rows(batch.candidate[:, None], d_candidate, len(candidates)))
        d_anaphor = np.hstack([d_first, d_interaction * candidate_factor])
        d_anaphors = _sum_rows(batch.owner[:, None], d_anaphor, len(anaphors))
        backprop_anaphors(np.hstack([d_anaphors, (d_scores.none @ none.T) * (none_hidden > 0)]))

    return CandidateScores(second @ output, none_hidden @ none), backprop
