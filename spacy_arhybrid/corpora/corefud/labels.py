"""Build the `Entity` and `SplitAnte` values of a document's tokens."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from ..brackets import format_bracket_cells
from ..document import Document, Offsets
from ..words import find_token_range
from .entities import parse_field_names
from .split_antecedents import format_split_relations, list_entities


def build_coreference_attributes(
    document: Document,
    fields: str,
    entity_ids: Iterator[str],
    node_indices: Sequence[int] | None = None,
) -> dict[int, dict[str, str]]:
    """Return the attributes by token index, with the `global.Entity` declaration `fields`.

    `node_indices` has each token's index among the words and empty nodes, if there are any.
    """
    tokens = document.tokens or []
    ids = {
        mention: entity_id
        for entity, entity_id in zip(list_entities(document), entity_ids, strict=False)
        for mention in entity
    }
    labels = _label_pieces(document, ids, fields, node_indices or range(len(tokens)))
    attributes = {
        index: {"Entity": "".join(brackets)}
        for index, brackets in format_bracket_cells(document, labels).items()
    }
    for anaphor, value in format_split_relations(document, ids).items():
        attributes[find_token_range(tokens, anaphor).start]["SplitAnte"] = value
    return attributes


def _label_pieces(
    document: Document, entity_ids: Mapping[Offsets, str], fields: str, node_indices: Sequence[int]
) -> Iterator[tuple[Offsets, str, str]]:
    field_names = parse_field_names(fields)
    for mention, entity_id in entity_ids.items():
        pieces = document.pieces.get(mention, (mention,))
        values = {
            "etype": quote(document.entity_types.get(mention, "")).replace("-", "%2D"),
            "head": _format_head_position(document, mention, node_indices),
        }
        for number, piece in enumerate(pieces, 1):
            values["eid"] = f"{entity_id}[{number}/{len(pieces)}]" if len(pieces) > 1 else entity_id
            label = "-".join(values.get(name, "") for name in field_names).rstrip("-")
            yield piece, values["eid"], label


def _format_head_position(document: Document, mention: Offsets, node_indices: Sequence[int]) -> str:
    """Return the head's position among the mention's nodes, from 1, or "" if it is unknown."""
    if mention not in document.heads:
        return ""
    tokens, node_count = document.tokens or [], 0
    head_index = find_token_range(tokens, document.heads[mention]).start
    for piece in document.pieces.get(mention, (mention,)):
        indices = find_token_range(tokens, piece)
        if head_index in indices:
            return str(node_count + node_indices[head_index] - node_indices[indices[0]] + 1)
        node_count += node_indices[indices[-1]] - node_indices[indices[0]] + 1
    return ""
