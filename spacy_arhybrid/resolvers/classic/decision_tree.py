"""A reconstruction of Barbu's (2001) decision-tree resolver.

Barbu (2002) says only that the tree is learned over roughly the indicators of the other methods.
Here it is a CART tree over their union. It gives each pronoun-candidate pair the fraction of
correct pairs in its leaf; the highest fraction wins, and a tie goes to the nearest candidate.

Everything else is our choice, as the paper leaves it open:
- Agreement and binding filter the candidates, as in the other methods, within four sentences.
- The tree decides each pronoun alone, so the previous clause's subject stands in for its Cb.
- A leaf's fraction describes a pair, not the pronoun's referent, so it is no link confidence.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from sklearn.tree import DecisionTreeClassifier

from ...arrays import Bools, Ints, find_best_rows
from ...discourse import Discourse, Function, Kind, Person
from ...discourse.descriptions.indicators import Indicators
from ..base import MemberState
from ..supervision import LabeledDiscourse
from .base import ChosenPairs, ClassicResolver

# A split, {"if": feature, "at_most": threshold, "then": node, "else": node}, where a Boolean
# feature has no "at_most"; or a leaf, {"right": correct pair count, "of": pair count}.
type Node = dict[str, Any]
# The splits on the path to a node: the feature, its threshold, and whether the value exceeds it.
type _Path = tuple[tuple[str, int | None, bool], ...]

_MAX_LEAF_COUNT = 64
_MIN_LEAF_SIZE = 20


class DecisionTree(ClassicResolver):
    window = 4
    allows_cataphora = True
    is_incremental = False
    training_extra = "train"

    def __init__(self) -> None:
        self.load_state(MemberState({"tree": {"right": 0, "of": 1}}))

    def choose_pairs(self, discourse: Discourse, rows: Ints, filters: Ints) -> ChosenPairs:
        pairs = discourse.pairs
        leaf = self._tree.find_leaves(compute_features(discourse, rows), len(rows))
        # The last row wins a tie, which is the nearest only among those before the pronoun.
        forward_distance = np.maximum(pairs.candidate[rows] - pairs.pronoun[rows], 0)
        precision = self._tree.precision[leaf] - 1e-12 * forward_distance
        best = find_best_rows(pairs.owner[rows], precision)
        return rows[best], [self._tree.explanation[node] for node in leaf[best].tolist()]

    def fit(self, examples: Sequence[LabeledDiscourse], seed: int = 0) -> None:
        """Fit the tree on the labeled pronouns that have correct and incorrect candidates."""
        matrices, labels = [], []
        for example in examples:
            pairs, rows = example.discourse.pairs, self.find_admitted_pairs(example.discourse)
            pronoun, owner = pairs.pronoun[rows], pairs.owner[rows]
            is_correct = example.are_coreferent(pronoun, pairs.candidate[rows])
            has_both = np.bincount(owner, is_correct) * np.bincount(owner, ~is_correct) > 0
            is_used = example.is_labeled[pronoun] & has_both[owner]
            if is_used.any():
                columns = compute_features(example.discourse, rows[is_used])
                matrices.append(np.array(list(columns.values()), dtype=np.float32).T)
                labels.append(is_correct[is_used])
        if not labels:
            raise ValueError(
                "The decision tree has no training examples: no third-person pronoun in the "
                "training documents has both its gold antecedent and an incorrect candidate."
            )
        matrix, is_correct = np.concatenate(matrices), np.concatenate(labels)
        classifier = DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=_MAX_LEAF_COUNT,
            min_samples_leaf=_MIN_LEAF_SIZE,
            random_state=seed,
        ).fit(matrix, is_correct)
        correct_counts = np.bincount(
            classifier.apply(matrix)[is_correct], minlength=classifier.tree_.node_count
        )
        self.load_state(
            MemberState({"tree": _export_subtree(classifier.tree_, 0, columns, correct_counts)})
        )

    def get_state(self) -> MemberState:
        """The tree names its features, so it needs no list of inputs."""
        return MemberState({"tree": self._root})

    def load_state(self, state: MemberState) -> None:
        self._root = state.parameters["tree"]
        self._tree = _FlatTree(self._root)


def compute_features(discourse: Discourse, rows: Ints) -> dict[str, Ints | Bools]:
    """Return the features of the pairs `rows`. A name with "for" describes the pronoun."""
    mentions, pairs, indicators = discourse.mentions, discourse.pairs, discourse.derive(Indicators)
    pronoun, candidate, owner = pairs.pronoun[rows], pairs.candidate[rows], pairs.owner[rows]
    sentences, is_cataphoric = pairs.sentences[rows], pairs.is_cataphoric[rows]
    function, pronoun_function = mentions.function[candidate], mentions.function[pronoun]
    person, kind = mentions.person[pronoun], mentions.kind[candidate]
    clauses = indicators.utterance[pronoun] - indicators.utterance[candidate]
    earlier_counts = (~is_cataphoric).cumsum()
    is_possessive = mentions.is_possessive[pronoun]

    def count_candidates(mask: Bools) -> Ints:
        return np.bincount(owner, mask & ~is_cataphoric).astype(np.intp)[owner]

    return {
        "firm agreement": indicators.agrees_firmly[rows],
        "sentences back": sentences,
        "clauses back": clauses,
        "noun phrases back": pronoun - candidate,
        "nearer candidates": earlier_counts[owner.searchsorted(owner, side="right") - 1]
        - earlier_counts,
        "candidates in this sentence": count_candidates(sentences == 0),
        "candidates in two sentences": count_candidates(sentences <= 1),
        "after the pronoun": is_cataphoric,
        "same function": function == pronoun_function,
        "same possessive": is_possessive & (mentions.form[pronoun] == mentions.form[candidate]),
        "same segment": indicators.segment[pronoun] == indicators.segment[candidate],
        "collocation": indicators.is_collocated[rows],
        "immediate reference": indicators.is_immediate_reference[rows],
        "sequential instructions": indicators.is_sequential[rows],
        "a subject": function == Function.SUBJECT,
        "an object": function == Function.OBJECT,
        "an indirect object": function == Function.INDIRECT,
        "a possessor": function == Function.POSSESSOR,
        "the previous clause's subject": (function == Function.SUBJECT) & (clauses == 1),
        "prepositional": mentions.preposition[candidate] >= 0,
        "existential": mentions.is_existential[candidate],
        "embedded": mentions.is_embedded[candidate],
        "in an adjunct": mentions.is_adjunct[candidate],
        "a pronoun": kind == Kind.PRONOUN,
        "a name": kind == Kind.NAME,
        "indefinite": indicators.is_indefinite[candidate],
        "first in its sentence": indicators.is_given[candidate],
        "after an indicating verb": indicators.follows_indicating_verb[candidate],
        "repeats": indicators.repeats[candidate],
        "in the heading": indicators.is_in_heading[candidate],
        "a term": indicators.is_term[candidate],
        "for it": person == Person.IT,
        "for they": person == Person.THEY,
        "for he or she": person < Person.IT,
        "for a possessive": is_possessive,
        "for a reflexive": mentions.is_reflexive[pronoun],
        "for a subject": pronoun_function == Function.SUBJECT,
    }


class _FlatTree:
    """A tree as columns over its nodes, for vectorized traversal."""

    def __init__(self, root: Node) -> None:
        self._features: list[str] = []
        self._depth = 0
        self.explanation: list[str] = []
        columns = []
        queue: list[tuple[Node, _Path]] = [(root, ())]
        for index, (node, path) in enumerate(queue):
            if "if" not in node:
                # A leaf is its own child.
                columns.append((0, np.inf, index, node["right"] / node["of"]))
                counts = f"{node['right']} of {node['of']} such pairs were right"
                self.explanation.append(f"{_describe_path(path)}: {counts}")
                self._depth = len(path)
                continue
            name, threshold = node["if"], node.get("at_most")
            if name not in self._features:
                self._features.append(name)
            columns.append((self._features.index(name), threshold or 0, len(queue), 0))
            self.explanation.append("")
            lower, higher = ("else", "then") if threshold is None else ("then", "else")
            queue.append((node[lower], (*path, (name, threshold, False))))
            queue.append((node[higher], (*path, (name, threshold, True))))
        self._feature, self._threshold, self._lower, self.precision = map(
            np.array, zip(*columns, strict=True)
        )

    def find_leaves(self, columns: dict[str, Ints | Bools], row_count: int) -> Ints:
        """Return the leaf of each row of `columns`."""
        matrix = np.array([columns[name] for name in self._features], dtype=np.float32)
        rows, node = np.arange(row_count), np.zeros(row_count, dtype=np.intp)
        for _ in range(self._depth):
            node = self._lower[node] + (matrix[self._feature[node], rows] > self._threshold[node])
        return node


def _describe_path(path: _Path) -> str:
    # A later split on the same side of a feature always has the tighter bound.
    conditions = {}
    for name, threshold, is_higher in path:
        if threshold is None:
            conditions[name, is_higher] = name if is_higher else f"not {name}"
        else:
            conditions[name, is_higher] = f"{name} {'>' if is_higher else '<='} {threshold}"
    return ", ".join(conditions.values()) or "any candidate"


def _export_subtree(
    tree: Any, node: int, columns: dict[str, Ints | Bools], correct_counts: Ints
) -> Node:
    """Return the subtree of scikit-learn's `tree` at `node` as JSON-serializable data."""
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0:
        return {"right": int(correct_counts[node]), "of": int(tree.n_node_samples[node])}
    lower, higher = (_export_subtree(tree, child, columns, correct_counts) for child in children)
    name = list(columns)[tree.feature[node]]
    if columns[name].dtype == bool:
        return {"if": name, "then": higher, "else": lower}
    return {"if": name, "at_most": int(tree.threshold[node] // 1), "then": lower, "else": higher}
