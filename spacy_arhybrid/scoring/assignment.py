"""Maximum-weight matching in a sparse bipartite graph, for CEAF and for mentions."""

from collections.abc import Iterator, Mapping

import numpy as np
lazy from scipy.optimize import linear_sum_assignment, linprog
lazy from scipy.sparse import coo_array

from ..arrays import Floats, Ints

# A row and a column.
IndexPair = tuple[int, int]

# A component with more cells than this is solved without building its matrix.
_MAX_DENSE_CELLS = 250_000
# The largest matrix that `solve_assignment_in_order` builds: 32 MB.
_MAX_ORDERED_CELLS = 4_000_000
# Small enough to decide ties only.
_TIE_BREAK = 1e-9


def solve_assignment(weights: Mapping[IndexPair, float]) -> list[IndexPair]:
    """Return the edges, no two with an end in common, whose positive weights have the greatest sum.

    Each connected component is solved alone. Most are a few chains, however long the document.
    """
    selected = []
    for edges in _find_components(weights):
        rows, columns = zip(*edges, strict=True)
        if len(set(rows)) == 1 or len(set(columns)) == 1:
            selected.append(max(edges, key=weights.__getitem__))
            continue
        row_ids, row_indices = np.unique(rows, return_inverse=True)
        column_ids, column_indices = np.unique(columns, return_inverse=True)
        values = np.array([weights[edge] for edge in edges], dtype=float)
        solve = (
            _solve_dense if len(row_ids) * len(column_ids) <= _MAX_DENSE_CELLS else _solve_sparse
        )
        best_rows, best_columns = solve(row_indices, column_indices, values)
        pairs = zip(row_ids[best_rows].tolist(), column_ids[best_columns].tolist(), strict=True)
        selected += [edge for edge in pairs if edge in weights]
    return selected


def solve_assignment_in_order(
    weights: Mapping[IndexPair, float], row_count: int, column_count: int
) -> list[IndexPair]:
    """Return a solution of `solve_assignment`, with ties decided as in the CorefUD scorer.

    That scorer's choice is scipy's on the whole matrix, where rows without edges influence it.
    Above `_MAX_ORDERED_CELLS`, the lower indices win, which is the rule that it documents.
    """
    if row_count * column_count > _MAX_ORDERED_CELLS or not weights:
        return solve_assignment(
            {
                (row, column): weight - _TIE_BREAK * (row / row_count + column / column_count)
                for (row, column), weight in weights.items()
            }
        )
    matrix = np.zeros((row_count, column_count))
    matrix[*zip(*weights, strict=True)] = list(weights.values())
    rows, columns = linear_sum_assignment(matrix, maximize=True)
    return [edge for edge in zip(rows.tolist(), columns.tolist(), strict=True) if edge in weights]


def _find_components(weights: Mapping[IndexPair, float]) -> Iterator[list[IndexPair]]:
    by_row: dict[int, list[int]] = {}
    by_column: dict[int, list[int]] = {}
    for row, column in weights:
        by_row.setdefault(row, []).append(column)
        by_column.setdefault(column, []).append(row)
    for first in list(by_row):
        edges = []
        stack = [first]
        while stack:
            row = stack.pop()
            for column in by_row.pop(row, ()):
                edges.append((row, column))
                stack += by_column.pop(column, ())
        if edges:
            yield edges


def _solve_dense(rows: Ints, columns: Ints, values: Floats) -> tuple[Ints, Ints]:
    matrix = np.zeros((rows.max() + 1, columns.max() + 1))
    matrix[rows, columns] = values
    return linear_sum_assignment(matrix, maximize=True)


def _solve_sparse(rows: Ints, columns: Ints, values: Floats) -> tuple[Ints, Ints]:
    # The vertices of this linear program are integral, and HiGHS returns a vertex.
    edges = np.arange(len(values))
    ends = np.concatenate([rows, rows.max() + 1 + columns])
    constraints = coo_array((np.ones(len(ends)), (ends, np.tile(edges, 2))))
    limits = np.ones(constraints.shape[0])
    is_selected = linprog(-values, A_ub=constraints, b_ub=limits, method="highs-ipm").x > 0.5
    return rows[is_selected], columns[is_selected]
