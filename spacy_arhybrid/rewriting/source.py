"""The text that is rewritten, and the mapping between it and its prose."""

import re
from bisect import bisect_right
from functools import cached_property

from spacy.tokens import Doc, Span, Token

from ..annotation import Offsets
from ..annotation.text import get_text
from ..discourse.views import read_view
from ..structure.prose import Prose
from .choices import Choice
from .edits import Change

# A line of a Markdown block quote or of a quoted reply, or an HTML quotation.
_BLOCK_QUOTATION = re.compile(r"(?im)^ {0,3}>.*|<(blockquote|q)[\s>](?s:.*?)(?:</\1>|\Z)")


class Source:
    """A user's Doc. The grammar reads `prose`, which has no markup and has its own offsets."""

    def __init__(self, doc: Doc) -> None:
        self._view = read_view(doc)
        self.prose = Prose(self._view.doc)
        self.text = get_text(doc)
        # Escaped if the text has link definitions, which could make a bracketed name a link.
        self.opening_bracket = self._view.escape_text("[")

    def get_prose_span(self, offsets: Offsets) -> Span | None:
        """Return the tokens of `prose` for the source's `offsets`, or None if there are none."""
        mapped = self._view.map_from_source(offsets)
        return self.prose.doc.char_span(*mapped, alignment_mode="expand") if mapped else None

    def get_offsets(self, token: Token) -> Offsets:
        """Return the source's offsets for a `token` of `prose`."""
        return self._view.map_to_source((token.idx, token.idx + len(token)))

    def map_choice(self, choice: Choice) -> Choice | None:
        """Return `choice` in the offsets of `prose`, or None if a mention of it holds no prose."""
        if self._view.prose is None:
            return choice
        map_offsets = self._view.map_from_source
        anaphor, referent = map_offsets(choice.anaphor), map_offsets(choice.referent)
        parts = tuple(filter(None, map(self.map_choice, choice.parts)))
        if anaphor is None or referent is None or len(parts) < len(choice.parts):
            return None
        return Choice(anaphor, referent, choice.name and map_offsets(choice.name), parts)

    def map_changes(self, changes: list[Change]) -> list[Change]:
        """Return one anaphor's `changes` to `prose` for the source; [] if one touches markup."""
        view, mapped = self._view, []
        for start, end, new, mention in changes:
            if (encoded := view.encode_replacement((start, end), new)) is None:
                return []
            source = mention and view.map_to_source(mention)
            mapped.append(Change(*view.map_to_source((start, end)), encoded, source))
        return mapped

    def is_in_block_quotation(self, offset: int) -> bool:
        return bisect_right(self._block_quotation_edges, offset) % 2 == 1

    @cached_property
    def _block_quotation_edges(self) -> list[int]:
        blocks = _BLOCK_QUOTATION.finditer(self.text) if ">" in self.text else ()
        return [edge for block in blocks for edge in block.span()]
