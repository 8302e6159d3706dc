"""The ids that an `entity_ruler` or an `entity_linker` gave to mentions."""

import numpy as np
from spacy import attrs
from spacy.strings import get_string_id

from ...arrays import Ints, find_best_rows
from ..mentions import Kind
from ..table import Discourse

_ATTRIBUTES = [attrs.ENT_KB_ID, attrs.ENT_ID]
# What an `entity_linker` writes when it finds no entity.
_NIL = get_string_id("NIL")


def read_user_ids(discourse: Discourse) -> Ints | None:
    """Return [mentions, 2]: the hashes of `kb_id_` and `ent_id_`, or 0. None if no Doc has any.

    An entity span gives its ids to its topmost mention only: not to "England" in "Bank of England".
    """
    blocks = [doc.to_array(_ATTRIBUTES).reshape(-1, 2) for doc in discourse.docs]
    if not any(block.any() for block in blocks):
        return None
    tokens, mentions = discourse.tokens, discourse.mentions
    doc_starts = np.cumsum([0, *map(len, blocks)])
    token_ids = np.concatenate(blocks)[doc_starts[tokens.doc] + tokens.index]
    token_ids[token_ids[:, 0] == _NIL, 0] = 0
    opens_span = tokens.opens_entity | (token_ids != np.roll(token_ids, 1, axis=0)).any(1)
    span_indices = opens_span.cumsum()[discourse.head_words]

    rows = token_ids[discourse.head_words].any(1).nonzero()[0]
    rows = rows[span_indices[rows].argsort(kind="stable")]
    heights = (mentions.kind == Kind.COORDINATION) - 2 * tokens.subtrees.depth[mentions.head]
    rows = rows[find_best_rows(span_indices[rows], heights[rows])]
    ids = np.zeros((len(mentions), 2), dtype=np.uint64)
    ids[rows] = token_ids[discourse.head_words[rows]]
    return ids
