"""Stores on a Doc the parses of the passages that were parsed again without their markup."""

from base64 import b64decode, b64encode
from collections.abc import Iterable

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...annotation.records import read_records, report_damage, write_record

_TOPIC, _NAME = "parses", "view"


def write_parses(doc: Doc, parses: Iterable[Doc]) -> None:
    # As text, so that `doc.user_data` stays serializable as JSON.
    write_record(doc, _TOPIC, _NAME, [], [], b64encode(DocBin(docs=parses).to_bytes()).decode())


def read_parses(doc: Doc, vocab: Vocab, *, current_only: bool = False) -> dict[str, Doc]:
    """Return the stored parses by their text, which still finds them in a joined or sliced Doc.

    With `current_only`, return none if `doc` has been parsed again since they were stored.
    """
    parses: dict[str, Doc] = {}
    for record in read_records(doc, _TOPIC):
        if record.is_current or not current_only:
            with report_damage():
                docs = DocBin().from_bytes(b64decode(record.data)).get_docs(vocab)
                parses.update((parse.text, parse) for parse in docs)
    return parses
