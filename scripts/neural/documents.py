"""Word-level training documents, and the JSON Lines files that hold them."""

import json
import lzma
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

UNKNOWN = -1


class Mention(NamedTuple):
    """A gold mention in word indices, with `UNKNOWN` for what its corpus does not mark.

    `cluster` follows the OntoNotes scheme. `broad_cluster` follows GUM's, which also links
    predicates and generic phrases.
    """

    head: int
    cluster: int
    broad_cluster: int = UNKNOWN
    first: int = UNKNOWN
    last: int = UNKNOWN
    kind: int = UNKNOWN


class Choice(NamedTuple):
    """The word indices of a pronoun and of its two candidate antecedents."""

    pronoun: int
    correct: int
    incorrect: int


@dataclass
class Document:
    """Words without whitespace. If `is_complete`, a word that heads none of `mentions` is none."""

    id: str
    words: list[str]
    separators: list[int]
    mentions: list[Mention] = field(default_factory=list)
    is_complete: bool = False
    choice: Choice | None = None


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    """Write xz-compressed JSON Lines; `words` and `separators` are strings, to parse quickly."""
    with lzma.open(path, "wt", encoding="utf8", preset=1) as stream:
        for document in documents:
            record = vars(document) | {
                "words": " ".join(document.words),
                "separators": "".join(map(str, document.separators)),
            }
            print(json.dumps(record, ensure_ascii=False), file=stream)


def read_documents(path: Path) -> list[Document]:
    with lzma.open(path, "rt", encoding="utf8") as stream:
        return [
            Document(
                record["id"],
                list(map(sys.intern, record["words"].split(" "))),
                list(map(int, record["separators"])),
                [Mention(*row) for row in record["mentions"]],
                record["is_complete"],
                record["choice"] and Choice(*record["choice"]),
            )
            for record in map(json.loads, stream)
        ]
