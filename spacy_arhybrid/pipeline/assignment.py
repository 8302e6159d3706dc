"""What assigning to an extension does. Without a setter, spaCy would discard the value silently."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import srsly
from spacy.tokens import Doc

from ..annotation.records import has_records


def refuse_assignment(path: str, _owner: object, _value: object) -> NoReturn:
    """Raise an AttributeError for the extension `path`, such as "token._.antecedent"."""
    if path == "doc._.errors":
        remedy = "Write gold chains to doc.spans['gold_clusters_1'], ... and run `error_analyzer`."
    else:
        remedy = (
            "To join or separate mentions, give them the same or different `ent_id_` or `kb_id_` "
            "before the component runs, as an `entity_ruler` does. To set links yourself, write "
            "chains to doc.spans['coref_clusters_1'], ... and run `external_resolver`."
        )
    raise AttributeError(
        f"`{path}` is computed from the stored results, and is read-only. {remedy}"
    )


@dataclass(frozen=True)
class DocAccessor:
    """The getter and setter of a read-only Doc extension that `Doc.from_json` can still restore.

    `Doc.from_json` assigns each value that `Doc.to_json` wrote. A Doc without results keeps such a
    value, as plain data.
    """

    name: str
    compute: Callable[[Doc], Any]

    def get_value(self, doc: Doc) -> Any:
        key = build_user_data_key(self.name)
        is_assigned = key in doc.user_data and not has_records(doc)
        return doc.user_data[key] if is_assigned else self.compute(doc)

    def set_value(self, doc: Doc, value: object) -> None:
        if has_records(doc) or not srsly.is_json_serializable(value):
            refuse_assignment(f"doc._.{self.name}", doc, value)
        doc.user_data[build_user_data_key(self.name)] = srsly.json_loads(srsly.json_dumps(value))


def build_user_data_key(name: str) -> Any:
    """Return the key under which spaCy keeps the value of a plain Doc extension."""
    return "._.", name, None, None
