"""`doc._.resolved_text`, chunks and messages: text with a short mention instead of an anaphor.

names       the name of a mention's entity, and its probability
choices     which links reach the threshold; `standalone` and `full_names` are for chunks
source      the mapping between a Doc and its prose, which the grammar reads
wording     the words of a replacement, with its inner pronouns resolved
coarguments replacements that would repeat the subject of their verb
quotations  the square brackets of a replacement in a direct quotation
replacing   the changes for one anaphor, and for all
chunks      the fewest changes that make a span stand alone; `splitting` makes such spans
speakers    the names for "I" that only `doc.spans` has
messages    the same for each message of a chat
entities    the entities that a chunk mentions
edits       the result, with offsets in both texts

The grammar is in `discourse.grammar`.
"""

from spacy.tokens import Doc

from ..annotation import read_resolution
from ..annotation.links import check_threshold
from .choices import Choice, choose_referents
from .chunks import rewrite_chunks
from .edits import Edit, Edits, Rewriting
from .messages import rewrite_messages
from .replacing import replace_anaphors
from .source import Source
from .splitting import split_chunks
from .standalone import choose_standalone_referents

__all__ = [
    "Choice",
    "Edit",
    "Edits",
    "Rewriting",
    "replace_anaphors",
    "rewrite",
    "rewrite_chunks",
    "rewrite_messages",
    "split_chunks",
]


def rewrite(
    doc: Doc, threshold: float | None = None, *, descriptions: bool = False
) -> Rewriting | None:
    """Rewrite a Doc by its final links. None if no resolver ran.

    `threshold`, from 0 to 1, overrides the `rewrite_threshold` that the components had. With
    `descriptions`, a definite description such as "the retailer" is replaced by its name too.
    """
    if threshold is not None:
        check_threshold("threshold", threshold)
    if not (resolution := read_resolution(doc)):
        return None
    if descriptions:
        choices = choose_standalone_referents(Source(doc), resolution, threshold, descriptions=True)
    else:
        choices = choose_referents(resolution, threshold)
    return replace_anaphors(doc, choices)
