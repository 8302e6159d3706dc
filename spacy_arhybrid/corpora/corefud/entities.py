"""The `Entity` attribute: labels such as `e3-person-2`, whose fields `# global.Entity` names."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from ..brackets import TYPED_ID, BracketPair, BracketReader
from ..document import CorpusError, Document, Offsets
from ..systems import format_stanza_brackets
from .split_antecedents import SplitRelation, find_split_antecedents

DEFAULT_FIELDS = "eid-etype-head-other"

_ALIASES = {"grp": "eid", "entity": "etype"}
# The second of a discontinuous mention's three pieces is in the chain "e3[2/3]".
_PIECE = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_STANZA_LABEL = re.compile(r"\b(unit|start|end)-(?:repr-)?(id\d+)")


def convert_stanza_labels(value: str | None) -> str:
    """Return Stanza's `coref_chains` attribute, such as "start-repr-id0,unit-id1", as brackets."""
    return format_stanza_brackets(
        [
            (chain, position != "end", position != "start")
            for position, chain in _STANZA_LABEL.findall(value or "")
        ]
    )


def parse_field_names(fields: str) -> list[str]:
    """Return the names in a `# global.Entity` value, as CorefUD spells them."""
    return [_ALIASES.get(name, name) for name in fields.lower().split("-")]


class EntityReader:
    """Reads one document's mentions. Nodes are its words and its empty nodes, in order."""

    def __init__(self, file: str, declared: str | None) -> None:
        self._file = file
        self._fields: list[str] = []
        if declared:
            self.declare_fields(declared)
        self.brackets = BracketReader(file, self._get_chain_id)
        self.split_relations: list[SplitRelation] = []

    def declare_fields(self, fields: str) -> None:
        self._fields = parse_field_names(fields)

    def _parse_label(self, label: str) -> dict[str, str]:
        fields = self._fields
        if "eid" not in fields:
            fields = ["etype", "eid"] if TYPED_ID.match(label) else DEFAULT_FIELDS.split("-")
        return dict(zip(fields, label.split("-"), strict=False))

    def _get_chain_id(self, label: str) -> str:
        # A closing bracket may give the id alone, wherever that stands among the fields.
        return self._parse_label(label).get("eid", label) if "-" in label else label

    def finish(self, document: Document, nodes: Sequence[Offsets | None]) -> dict[Offsets, str]:
        """Add the mentions to the document, and return the file and line of each."""
        chains: dict[str, list[Offsets]] = {}
        locations, heads = {}, {}
        for chain, pairs in self._assemble_mentions():
            location = f"{self._file}:{pairs[0].line}"
            runs = [nodes[pair.first : pair.last + 1] for pair in pairs]
            pieces = tuple(
                (words[0][0], words[-1][1]) for run in runs if (words := list(filter(None, run)))
            )
            if not pieces:
                document.add_repair(
                    "a mention of empty nodes alone has no text: left out", location
                )
                continue
            mention = pieces[0][0], pieces[-1][1]
            chains.setdefault(chain, []).append(mention)
            is_duplicate = mention in locations
            locations[mention] = location
            if is_duplicate:
                continue
            if len(pieces) > 1:
                document.pieces[mention] = pieces
            values = self._parse_label(pairs[0].label)
            if values.get("etype"):
                document.entity_types[mention] = unquote(values["etype"])
            if position := values.get("head"):
                mention_nodes = [node for run in runs for node in run]
                if not (
                    position.isdecimal()
                    and len(position) < 10
                    and 1 <= int(position) <= len(mention_nodes)
                ):
                    document.add_repair("a head outside its mention was ignored", location)
                elif head := mention_nodes[int(position) - 1]:
                    heads[mention] = head
        sorted_chains = {chain: sorted(mentions) for chain, mentions in chains.items()}
        splits = find_split_antecedents(document, self.split_relations, sorted_chains, nodes)
        document.set_annotation(list(chains.values()), None, heads, splits)
        document.has_stated_heads = bool(heads)
        return locations

    def _assemble_mentions(self) -> list[tuple[str, list[BracketPair]]]:
        """Return each mention's chain and pieces."""
        mentions = []
        pieces = []
        for pair in self.brackets.finish():
            if piece := _PIECE.fullmatch(pair.chain):
                pieces.append((pair, piece[1], int(piece[2]), int(piece[3])))
            else:
                mentions.append((pair.chain, [pair]))
        # Unfinished mentions by chain, the piece that they wait for, and their number of pieces.
        incomplete: dict[tuple[str, int, int], list[list[BracketPair]]] = {}
        for pair, chain, number, count in sorted(pieces, key=lambda piece: piece[0].first):
            if number != 1 and not incomplete.get((chain, number, count)):
                raise CorpusError(
                    f"{self._file}:{pair.line}: {pair.chain!r:.60} continues a discontinuous "
                    "mention whose earlier piece is missing."
                )
            pairs = [] if number == 1 else incomplete[chain, number, count].pop()
            pairs.append(pair)
            if number == count:
                mentions.append((chain, pairs))
            else:
                incomplete.setdefault((chain, number + 1, count), []).append(pairs)
        for stack in incomplete.values():
            if stack:
                last = stack[0][-1]
                raise CorpusError(
                    f"{self._file}:{last.line}: the discontinuous mention {last.chain!r:.60} lacks "
                    "its next piece."
                )
        return mentions
